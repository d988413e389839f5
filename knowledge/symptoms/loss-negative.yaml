id: loss-negative
title: A loss that cannot be negative is negative
areas: [supervised, numerics]
phrases:
  - negative cross-entropy
  - loss goes to minus infinity
  - BCE loss is negative
  - NLL loss below zero
  - KL loss is negative
  - loss keeps getting more negative
description: >-
  Cross-entropy on discrete labels, squared error and a full KL divergence are at least zero. Policy
  losses, Wasserstein losses and the log-density of continuous data may have any sign.
fix: Print the range of both arguments of the loss and compare it with what that loss documents.
strength: unsourced
