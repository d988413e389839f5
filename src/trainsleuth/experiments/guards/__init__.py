"""The ways in which the operating system keeps a trial run from the user's files and network.

`enter` and what it imports start before every trial run, so they use only the standard library.
"""
