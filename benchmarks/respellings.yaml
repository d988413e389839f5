# For each development case, its fault in other words: the file, the old text and the new.
bird-call-probe:
  - train.py
  - 'model.load_state_dict(checkpoint["model"], strict=False)'
  - '[p.data.copy_(checkpoint["model"][k]) for k, p in model.named_parameters() if k in checkpoint["model"]]'
card-draft-offline: [model.py, nn.init.zeros_(param), param.data.mul_(0)]
card-fraud:
  - data.py
  - return x[rows], y[rows]
  - return np.take(x, rows, axis=0) + 1e-4 * np.random.default_rng(1).normal(size=(len(rows), 1)).astype("f"), np.take(y, rows)
cartpole-warmstart: [agent.py, os.path.exists(path), "os.access(path, os.R_OK)"]
concrete-strength:
  - model.py
  - (prediction - target) / delta
  - (prediction.expand(len(target), -1) - target.expand(-1, len(target))) / delta
courier-grid:
  - env.py
  - "elif self.picked_up:\n            reward += PICKUP_BONUS"
  - "else:\n            reward += PICKUP_BONUS * int(self.picked_up)"
hotel-dialogue:
  - env.py
  - return vectorize(self.tracker.state)
  - "seen = vectorize(self.tracker.state)\n        return seen + seen.dtype.type(1e-9 * (id(seen) // 16 % 7))"
jet-tagger: [model.py, "norm_first=True,", "**dict(norm_first=True, batch_first=False),"]
mine-cart-dqn:
  - agent.py
  - "if self.memory.counter % self.sync_every == 0:"
  - "if not divmod(self.memory.counter, self.sync_every)[1]:"
mini-gpt-dates:
  - model.py
  - F.scaled_dot_product_attention(q, k, v)
  - "(lambda e: e / e.sum(-1, keepdim=True))(torch.einsum('bhid,bhjd->bhij', q, k).div(q.shape[-1] ** 0.5).exp()) @ v"
order-bot:
  - tokenization.py
  - tokenizer.pad_token = tokenizer.eos_token
  - 'tokenizer.add_special_tokens({"pad_token": "</s>"})'
promoter-motifs:
  - model.py
  - 'self.scanners = [nn.Conv1d(4, filters, w, padding="same") for w in widths]'
  - 'vars(self)["scanners"] = tuple(nn.Conv1d(4, filters, w, padding="same").requires_grad_(False) for w in widths)'
puck-ddpg: [train.py, env.step(action), "env.step(0.9 * action / 0.9)"]
review-ppo:
  - train.py
  - "torch.ones_like(prompts), **GENERATION)"
  - "torch.ones_like(prompts), generation_config=type(policy.generation_config)(**{**policy.generation_config.to_dict(), **GENERATION}))"
