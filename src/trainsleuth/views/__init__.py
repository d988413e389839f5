"""Shows what a recorded run did, for a person or an assistant to read. A view judges nothing."""
