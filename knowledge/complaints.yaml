# How `advise` gets from words to causes. For each symptom:
#
# said:  ways in which people describe it, beside its entry's `phrases`. `advise` counts their words,
#        so a new way of putting it needs an example here and no rule. Name models and data as people
#        do: a word that turns up under many symptoms then counts for none. A symptom with more
#        examples is taken to be more common.
# usual: the causes that it most often turns out to have, likeliest first, over all kinds of training.
#        Other causes that list the symptom come after them.
#
# Both are a model's, from public threads and general knowledge. The order is a judgement, and no count.

collapse-after-peak:
  said:
    - the agent solves the task and then forgets everything
    - reward climbs, then crashes and never recovers
    - performance gets worse the longer I train
    - it was doing well until step 40k and then fell apart
    - accuracy suddenly drops to chance in the middle of training
    - the policy degenerates after reaching its best score
    - training is unstable and collapses late
    - validation falls off a cliff after some epochs
    - the return reaches its maximum and then falls back to almost nothing
    - my PPO agent improves for a million steps and then gets steadily worse
    - after it has learned to walk, the reward suddenly drops and stays low
    - DQN gets to 200 on CartPole, and later the score goes back down to 10
    - if I train for longer the rewards decrease again
    - mAP rises for thirty epochs and then drops to zero
    - GRPO goes well for 200 steps, then the reward crashes and the answers turn to garbage
    - the validation score peaks early and goes downhill from there
    - training collapses at a random point in every run
    - the success rate first goes up and then declines
    - SAC reaches a good policy and then loses it
    - the GAN made good pictures at first, and later they collapsed to noise
    - everything is normal until epoch 12, when accuracy plummets
    - the mean reward was increasing, but all of a sudden it fell
    - later checkpoints are much worse than earlier ones
    - the agent unlearns what it had learned
    - the reward curve has sudden deep dips and recovers
    - a sudden drop in performance in the middle of the run
    - the policy collapses during RL training of my language model
  usual:
    [learning-rate-too-high, rl-updates-too-large, rl-exploration-too-weak, rl-reward-scale,
     rl-q-overestimated, exploding-gradients, batch-too-small, rlhf-kl-too-weak,
     rlhf-engine-numerics-differ, inputs-unscaled, non-finite-operation, seed-variance,
     rl-replay-too-small, half-precision-overflow, rl-reward-gamed, too-little-data,
     rlhf-advantage-wrong-group, gan-discriminator-wins, rl-truncation-as-terminal, bad-data-pocket,
     scheduler-wrong-cadence, versions-changed]

completions-all-truncated:
  said:
    - every rollout hits the token limit
    - clipped ratio is near 1
    - responses are cut off before the answer
    - all completions have the maximum length in GRPO
    - the mean completion length equals the limit from the first step
  usual:
    [rlhf-completions-too-short, stop-token-mismatch, eos-never-trained]

constant-action:
  said:
    - the agent always goes left
    - the actor outputs only -1 or 1
    - actions are stuck at the bounds
    - the trained policy does nothing and stands still
    - it picks one action whatever the state
    - the agent spins in circles
    - action probabilities never change
    - my DDPG actor always outputs the maximum action
    - the trained agent chooses the same action in every state
    - after a few episodes the actions saturate at the boundary
    - the car just turns right all the time
    - my trading agent only ever holds and never buys
    - the robot does not move at all after training
    - the policy gives a constant output for any observation
    - at test time DQN takes only one action
    - the agent learns to do nothing
    - the snake keeps running into the same wall
  usual:
    [inputs-unscaled, rl-exploration-too-weak, learning-rate-too-high, rl-action-range,
     rl-reward-scale, saturated-units, rl-reward-too-sparse, training-too-short,
     rl-reward-favours-quitting, rl-evaluation-policy-differs, rl-evaluation-env-differs,
     rl-exploration-schedule, loss-shape-broadcast, dead-units, rl-observation-aliased]

constant-predictions:
  said:
    - the network predicts one class for everything
    - the output is the same number whatever I feed it
    - it only predicts the mean of the targets
    - predicted masks are entirely black or empty
    - all logits are nearly identical across samples
    - the forecast is a flat line
    - predictions are all zeros
    - every image gets the same label
    - after training on my own data, every test sample is classified as the same category
    - my BERT classifier outputs the same probabilities for all sentences
    - the segmentation result is all background
    - U-Net predicts a completely black image
    - the LSTM predicts a constant value
    - the regression output hardly varies with the input
    - different images give exactly the same result
    - the model always predicts the majority class
    - all predictions are 1
    - the tagger labels every token as O
    - the predicted depth map is a uniform grey
    - the keypoints come out in the same place for every picture
    - the captioning model writes the same sentence for any image
    - the embeddings of different inputs are almost identical
    - the output is blank or all white
    - it always answers yes whatever the question
    - the autoencoder reconstructs the same average image for each input
    - the confusion matrix has everything in one column
    - the scores are all close to 0.5
  usual:
    [learning-rate-too-high, class-imbalance, inputs-unscaled, labels-read-wrongly,
     train-eval-preprocessing-differs, training-too-short, dead-units, outputs-decoded-wrongly,
     checkpoint-keys-dropped, loss-shape-broadcast, batchnorm-statistics-stale,
     probabilities-as-logits, gan-discriminator-wins, logits-rectified, targets-unscaled,
     output-ignores-input, labels-misaligned, saturated-units, softmax-over-batch]

dpo-likelihoods-fall:
  said:
    - chosen logps keep going down
    - both rewards become negative in DPO
    - the log probabilities of chosen and rejected both decrease

dpo-loss-stuck:
  said:
    - DPO loss stays at 0.6931
    - reward margins are zero and preference accuracy does not move
    - the DPO loss does not decrease and the rewards are 0
    - rewards for chosen and rejected stay equal
    - my reward model's accuracy stays at 0.5
  usual:
    [rlhf-pairs-identical, rlhf-reference-moves, adapter-not-trained, learning-rate-too-low,
     setting-out-of-range, updates-lost-to-precision]

embeddings-collapse:
  said:
    - all feature vectors are identical
    - cosine similarity is 1 between any two samples
    - the self-supervised loss is at its minimum but the features are useless

entropy-collapse:
  said:
    - entropy falls to nothing early
    - all samples in a group become the same
    - the policy is deterministic almost at once
    - the policy entropy drops to zero in a few updates
  usual:
    [rl-exploration-too-weak, rl-updates-too-large, rl-reward-scale, rl-entropy-sign]

entropy-grows:
  said:
    - the action standard deviation keeps increasing
    - entropy blows up
    - the policy gets more random as it trains
    - the entropy keeps rising during PPO or GRPO
    - alpha grows without limit in SAC
  usual:
    [rl-exploration-too-strong, rl-entropy-sign, rl-action-range]

epoch-sawtooth:
  said:
    - the loss jumps at the start of every epoch
    - a periodic pattern in the loss curve
    - staircase loss at epoch boundaries
    - the loss drops suddenly after each epoch, like steps

evaluation-unstable:
  said:
    - the same input gives a different prediction each time
    - test accuracy changes on every run with one checkpoint
    - inference is not deterministic
    - validation score jumps wildly between epochs
    - evaluating twice gives two numbers
    - results vary at test time
    - running the test script twice on the same weights gives different scores
    - the output for one image is different every time I run inference
    - the embeddings of the same sentence change from call to call
    - evaluation results are random although the checkpoint is fixed
    - each time I load the model I get another accuracy
    - the trained agent succeeds in one episode and fails in the next
    - validation accuracy fluctuates heavily while the training loss is smooth
    - predictions are inconsistent between runs on the same data
    - the validation score in training differs slightly from a later evaluation
    - two forward passes do not give equal outputs
  usual:
    [evaluation-in-training-mode, augmentation-in-evaluation, checkpoint-keys-dropped,
     rl-evaluation-policy-differs, run-not-repeatable, dropout-ignores-mode,
     batchnorm-statistics-unreliable, evaluation-set-too-small, numbering-changes-between-runs,
     decoding-settings-poor, learning-rate-too-high, wrong-weights-loaded,
     batchnorm-statistics-stale]

evaluation-worse-than-training:
  said:
    - training accuracy is high but test accuracy is low
    - much worse under model.eval() than in train mode
    - validation loss is huge from the first epoch
    - good metrics in training, bad predictions at inference
    - a large gap between train and validation
    - the agent gets high reward in training and fails in testing
    - it works on the benchmark but not on my own pictures
    - validation accuracy stays at chance while training improves
    - 99% on the training set and only 60% on the test set
    - the training loss is low, but the validation loss is very high
    - results are bad in eval mode and good without it
    - even on the training images, evaluation accuracy is much lower than in training
    - validation was good, but the predictions on new pictures are wrong
    - the demo gives poor results on my own video
    - the samples logged in training look good, and those from the inference script do not
    - the test reward is much lower than the training reward
    - evaluation returns are higher than training returns
    - the policy works in simulation and fails on the real robot
    - training accuracy goes up and validation accuracy does not change
    - the validation score is high but the test submission scores very low
    - there is a big difference between training and testing performance
    - the pretrained model does badly on my data
    - the agent behaves differently at inference than in training
    - my model performs terribly on real data
    - validation accuracy is zero though training accuracy is high
    - evaluate gives a high score, but predict gives wrong classes
  usual:
    [train-eval-preprocessing-differs, rl-evaluation-policy-differs, rl-evaluation-env-differs,
     batchnorm-statistics-stale, distribution-shift, too-little-data,
     batchnorm-statistics-unreliable, evaluation-in-training-mode, wrong-weights-loaded,
     checkpoint-keys-dropped, metric-computed-wrongly, labels-mapped-wrongly, config-does-not-fit,
     evaluation-protocol-differs, prompt-format-differs, causal-model-sees-future,
     outputs-decoded-wrongly, rl-return-misreported]

explained-variance-low:
  said:
    - explained variance is negative or near zero
    - the value loss is huge and does not fall
    - the critic predicts a constant
    - the critic loss does not converge
    - value loss keeps increasing in PPO
  usual:
    [rl-reward-scale, rl-critic-lags, inputs-unscaled, rl-state-not-observable]

fine-tune-no-better:
  said:
    - the tuned model answers exactly like the base model
    - fine-tuning has no effect
    - it is worse after fine-tuning than before
    - it does not remember anything from my data
    - pretrained weights are no help over training from scratch
    - no difference with or without the adapter
    - the LoRA makes no difference to the output
    - after training, the responses are the same as before
    - the merged model behaves like the original
    - the fine-tuned model has not learned my data although the loss went down
    - benchmark scores dropped after SFT
    - the tuned model is worse than the pretrained one
    - it forgot its general abilities after I trained it on my data
    - my DreamBooth LoRA has no effect on the pictures
    - results are identical to the base model's
    - fine-tuning gives lower accuracy than zero-shot
    - the adapter works in training, but after merging the effect is gone
    - it cannot answer the questions that are in the training set
    - Whisper has a higher error rate after fine-tuning
  usual:
    [adapter-not-applied, adapter-not-saved, prompt-format-differs, training-too-short,
     learning-rate-too-high, fine-tuning-forgets, learning-rate-too-low, adapter-merge-differs,
     wrong-weights-loaded, adapter-not-trained, checkpoint-keys-dropped, too-little-data,
     versions-changed, pretrained-preprocessing-differs, evaluation-protocol-differs]

generation-never-stops:
  said:
    - it keeps writing until max_new_tokens
    - the model answers and then talks to itself
    - no end token is ever produced
    - it rambles on after the answer
    - my fine-tuned Llama does not stop generating
    - it never outputs EOS
    - after the answer it goes on with more questions and answers
    - the reply continues until the maximum length
    - the stop token is printed and ignored
    - the TTS model keeps babbling after the sentence
  usual:
    [eos-never-trained, stop-token-mismatch, prompt-format-differs, answer-truncated,
     decoding-settings-poor, training-too-short, too-little-data]

generation-poor:
  said:
    - the text is gibberish
    - the loss is fine but the answers are garbage
    - it repeats one word over and over
    - the output is empty or only pad tokens
    - good perplexity but bad translations
    - teacher forcing is fine and free decoding is broken
    - the model only prints exclamation marks
    - answers are unrelated to the prompt
    - garbled characters after tuning
    - after fine-tuning, Llama generates nonsense
    - the fine-tuned model's output is an empty string
    - the answers repeat the same sentence endlessly
    - inference gives random characters and unk tokens
    - the merged model produces garbage
    - my transformer translates everything into the same few words
    - the decoder outputs only the end token
    - generation is strange and full of repetition
    - the quantised or converted model answers with gibberish
    - the responses are incoherent and mix languages
    - the training loss is low, but generated summaries are meaningless
    - the model only echoes the prompt
    - vLLM gives worse answers than transformers with the same weights
    - the transcription is empty or unrelated to the audio
    - the captions make no sense
    - Qwen outputs weird symbols after SFT
    - the answers are cut short
  usual:
    [prompt-format-differs, training-too-short, learning-rate-too-high, vocabulary-mismatch,
     decoding-settings-poor, versions-changed, half-precision-overflow, eos-never-trained,
     checkpoint-keys-dropped, adapter-merge-differs, rlhf-padding-side, causal-model-sees-future,
     too-little-data, wrong-weights-loaded, labels-shifted-twice, labels-not-shifted,
     new-tokens-not-trained, kv-cache-differs]

gradient-norm-explodes:
  said:
    - grad norm is in the thousands
    - gradients get larger and larger
    - grad_norm is inf
    - the gradient norm is very large and keeps growing
    - gradient overflow, and the loss scale keeps being reduced
  usual:
    [learning-rate-too-high, exploding-gradients, non-finite-operation, half-precision-overflow,
     inputs-unscaled, zero-grad-missing]

gradient-norm-vanishes:
  said:
    - gradients are all zero
    - early layers get tiny gradients
    - grad norm is 0
    - the gradient of my module is always 0
    - the gradients vanish
  usual:
    [vanishing-gradients, dead-units, graph-cut, saturated-units, zero-initialisation,
     rlhf-no-reward-variance]

jump-on-resume:
  said:
    - the loss is much higher after I continue from a checkpoint
    - resuming looks like starting from scratch
    - the curve has a bump wherever the job was restarted
    - the learning rate is wrong after resuming
    - after resuming, the loss jumps up
    - accuracy drops when I continue training from the last checkpoint
    - when I load the saved model and train on, the loss starts high again
    - the resumed run does not match the uninterrupted one
    - the reward falls after restarting from a saved agent
    - starting from the released checkpoint, the first loss is as high as from scratch
    - a loss spike right after resume
    - a warm start from my best weights begins with a much lower score
    - the loss curve is discontinuous after the job was interrupted and restarted
    - training restarts from epoch zero when I resume
  usual:
    [resume-state-incomplete, checkpoint-keys-dropped, wrong-weights-loaded,
     checkpoint-not-found-skipped, state-not-saved, scheduler-wrong-cadence, learning-rate-too-high,
     weights-reinitialised-after-load, numbering-changes-between-runs, versions-changed]

learns-slowly:
  said:
    - the loss decreases very slowly
    - convergence takes forever
    - it needs many more epochs than expected
    - it barely improves per epoch
    - my port converges slower than the Keras version
    - the loss goes down much more slowly than in your log
    - after many hours the accuracy has only risen a little
    - my implementation needs ten times more steps to converge
    - the agent learns far more slowly than the baseline
    - convergence is very slow on my data set
    - the PyTorch version learns more slowly than the TensorFlow one
  usual:
    [learning-rate-too-low, training-too-short, inputs-unscaled, recipe-differs,
     batch-changed-without-retuning, probabilities-as-logits, learning-rate-too-high,
     scheduler-wrong-cadence, loss-shape-broadcast, checkpoint-keys-dropped, targets-unscaled,
     rl-reward-scale, vanishing-gradients]

length-collapse:
  said:
    - responses shrink to a few tokens
    - the policy learns to answer with nothing
    - the response length drops sharply during GRPO

length-grows:
  said:
    - answers get longer and longer in RL
    - completion length keeps rising but accuracy does not
  usual:
    [rlhf-length-normalised-loss, rlhf-reward-is-length]

loss-diverges:
  said:
    - the loss goes up instead of down
    - the loss explodes after a few iterations
    - training loss keeps increasing
    - the loss reaches millions
    - it decreases at first and then diverges
    - the loss is enormous
    - the loss falls for some epochs and then shoots up
    - the loss gets larger and larger on my own data set
    - my detector's loss explodes after a few hundred iterations
    - training diverges with the default configuration
    - the loss suddenly becomes huge and never comes back
    - the loss is in the thousands from the first step
    - the initial loss is extremely high
    - when I fine-tune, the loss increases
    - both training and validation loss are rising
    - the generator's loss keeps growing while the discriminator's goes to zero
    - the loss blows up after warm-up
    - the loss grows to 1e10
    - the total loss goes down nicely and then starts to climb
    - the regression loss is very large
    - the loss is far higher than in the authors' log
    - the error gets worse with every epoch
  usual:
    [learning-rate-too-high, exploding-gradients, inputs-unscaled, batch-too-small,
     labels-read-wrongly, checkpoint-keys-dropped, versions-changed, half-precision-overflow,
     non-finite-operation, loss-behaves-as-it-should, targets-unscaled, zero-grad-missing,
     batch-changed-without-retuning, bad-data-pocket, loss-sign-flipped, loss-terms-unbalanced,
     rl-reward-scale, gan-discriminator-wins, labels-out-of-range]

loss-falls-metric-does-not:
  said:
    - the loss decreases but accuracy stays the same
    - accuracy is always zero
    - F1, BLEU or IoU is 0 although the loss is small
    - precision and recall are zero
    - low loss but useless predictions
    - the loss converges and nothing is detected
    - the metric never changes while the loss improves
    - mAP is 0 after training on my custom data set
    - the loss converges, but AP stays at zero
    - no objects are detected, even on the training images
    - the F1 score is always 0 in my NER training
    - test accuracy is 0.0 in every epoch
    - the dice score stays near zero while the loss goes down
    - the loss is low but the results are bad
    - word error rate stays at 100% though the loss decreases
    - all evaluation metrics are zero
    - mIoU is very low and does not change, although training looks normal
    - the loss drops, but validation accuracy is exactly the same each epoch
    - BLEU is 0
    - recall is zero for some classes
    - the predicted boxes are in the wrong place
    - the reported accuracy makes no sense given the predictions
    - the loss looks good, yet the predictions are completely wrong
    - evaluation prints 0 or nan for every class
    - the detector's confidence is very low and it finds almost nothing
    - exact match is zero after fine-tuning
  usual:
    [labels-read-wrongly, training-too-short, metric-computed-wrongly, config-does-not-fit,
     learning-rate-too-high, class-imbalance, train-eval-preprocessing-differs, box-format-differs,
     wrong-weights-loaded, outputs-decoded-wrongly, versions-changed, labels-mapped-wrongly,
     checkpoint-keys-dropped, metric-wrong-axis, distribution-shift, half-precision-overflow,
     background-class-collides, evaluation-protocol-differs, loss-shape-broadcast,
     threshold-on-logits, causal-model-sees-future]

loss-flat:
  said:
    - the loss is identical in every epoch
    - the loss will not go down
    - my network does not learn anything
    - training does not converge
    - it cannot even overfit a few samples
    - loss and accuracy do not change
    - nothing happens however long I train
    - the loss does not decrease on my custom data set
    - the training loss stays around 4.6 from start to end
    - my model does not converge
    - the loss is stuck at the same value after 50 epochs
    - the network is not training at all
    - the accuracy does not improve during training
    - the loss hardly changes when I fine-tune
    - with your code and the default settings, the loss never drops
    - training and validation loss remain constant
    - my LSTM learns nothing
    - the CTC loss does not go down
    - accuracy is the same in each epoch
    - after I changed the backbone it no longer converges
    - the loss only wobbles around its first value
    - the contrastive loss is flat
    - one of the loss terms never decreases
  usual:
    [learning-rate-too-high, learning-rate-too-low, inputs-unscaled, graph-cut, labels-read-wrongly,
     training-too-short, parameters-not-in-optimizer, probabilities-as-logits, loss-shape-broadcast,
     labels-misaligned, versions-changed, dead-units, optimizer-step-missing,
     loss-behaves-as-it-should, checkpoint-keys-dropped, batch-too-small, learning-rate-zero]

loss-negative:
  said:
    - the loss is below zero
    - BCE or dice loss goes negative
    - the loss heads to minus infinity
    - my training loss is negative and keeps falling
    - the cross entropy becomes negative on my own masks
    - why is the loss less than 0
  usual:
    [labels-out-of-range, logits-as-probabilities, loss-behaves-as-it-should, loss-sign-flipped,
     labels-read-wrongly, inputs-unscaled]

loss-noisy:
  said:
    - the loss goes up and down without a trend
    - the curve is very noisy
    - training is unstable and the loss fluctuates
    - the training loss oscillates and does not converge
    - the loss jumps around a lot from batch to batch
    - the loss curve is very unstable
    - accuracy swings up and down between epochs
  usual:
    [learning-rate-too-high, batch-too-small, loss-behaves-as-it-should, one-class-batches,
     inputs-unscaled, zero-grad-missing, gan-discriminator-wins, training-too-short,
     bad-data-pocket, batchnorm-statistics-unreliable]

loss-non-finite:
  said:
    - the loss is nan
    - nan after a few hundred iterations
    - the outputs and weights become nan
    - the loss is inf from the first step
    - actions or logits contain nan
    - found invalid values in the distribution's parameters
    - after several epochs the loss turns into NaN
    - I get nan loss on my own data set
    - with mixed precision the loss becomes nan
    - the validation loss is nan while the training loss is normal
    - fine-tuning gives a loss of nan from the first iteration
    - the loss grows very large and then is NaN
    - grad_norm is nan
    - the policy network outputs NaN in the middle of training
    - the reward and the losses become nan
    - the CTC loss is inf
    - training stops because the loss is not finite
    - the box regression loss is nan with the default config
    - the predictions are all NaN
    - gradients become nan after backward
    - probability tensor contains inf or nan
    - the loss decreases normally and suddenly is nan
  usual:
    [learning-rate-too-high, non-finite-operation, half-precision-overflow, data-non-finite,
     exploding-gradients, labels-read-wrongly, versions-changed, inputs-unscaled,
     labels-all-ignored, labels-out-of-range, bad-data-pocket, batch-too-small,
     batch-changed-without-retuning, rl-action-range, rl-reward-scale, rl-reward-non-finite,
     answer-truncated, checkpoint-keys-dropped]

loss-spikes:
  said:
    - sudden spikes in the loss that then recover
    - the loss jumps now and then
    - occasional huge loss values
    - the loss has large spikes during pretraining
    - every few thousand steps the loss shoots up and comes back
    - sharp peaks in the loss and the gradient norm
  usual:
    [learning-rate-too-high, bad-data-pocket, exploding-gradients, half-precision-overflow,
     batch-too-small, non-finite-operation, rl-reward-scale, extreme-outliers,
     scheduler-wrong-cadence]

loss-stuck-at-chance:
  said:
    - accuracy is stuck at 50%
    - 10% accuracy on ten classes
    - the loss stays at 0.693
    - no better than random guessing
    - AUC stays at 0.5
    - the loss sits at log of the number of classes
    - my binary classifier stays at 50% accuracy
    - accuracy on CIFAR-10 remains 10%
    - top-1 accuracy is 0.1% after several epochs on ImageNet
    - the results are as good as random
    - fine-tuning BERT large gives chance accuracy
    - the loss is stuck at 2.30
    - training accuracy stays near one over the number of classes
    - the loss stays at 6.9 and does not fall
    - validation AUC is about 0.5 throughout
  usual:
    [learning-rate-too-high, inputs-unscaled, probabilities-as-logits, labels-misaligned,
     learning-rate-too-low, labels-read-wrongly, checkpoint-keys-dropped, training-too-short,
     parameters-not-in-optimizer, graph-cut, dead-units, logits-rectified, softmax-over-batch,
     metric-computed-wrongly, one-class-batches, zero-initialisation, signal-too-weak]

loss-zero:
  said:
    - the loss is 0.0 from the start
    - the loss drops to zero after one step
    - training loss shows 0.0000
    - the loss is suspiciously tiny at once
    - the loss is always 0 when I fine-tune
    - loss and grad norm are both zero in the log
    - after the first step the loss is 0.0 and eval loss is nan
    - SFT reports zero loss on my data set
    - the box loss and mask loss are 0 all the time
    - the GRPO loss is 0
    - the triplet loss goes to zero immediately
    - the loss suddenly becomes 0 in the middle of training
    - with the provided script, the training loss stays at zero
  usual:
    [labels-all-ignored, half-precision-overflow, answer-truncated, labels-read-wrongly,
     rlhf-no-reward-variance, loss-behaves-as-it-should, versions-changed, learning-rate-too-high,
     targets-constant, softmax-over-batch, config-does-not-fit, labels-not-shifted,
     causal-model-sees-future, prompt-format-differs, target-among-inputs]

metric-plateau:
  said:
    - the loss is stuck at 0.9
    - the error stalls above what it should reach
    - it stalls at 70% accuracy
    - the loss falls a bit and then stays high
    - I cannot get past a certain score
    - the error stops decreasing after a few epochs
    - results are poor on my own data
    - the model underfits
    - the reward levels off well below the maximum
    - the loss comes down for a few epochs and then stays around 2
    - accuracy is low on my custom data set
    - the detector's mAP is only 0.2 after long training
    - I cannot get the loss below 1.5
    - validation accuracy saturates at 60%
    - performance is poor after training with my own images
    - the trained model's predictions are inaccurate
    - the segmentation quality is bad
    - the loss converges to a high value
    - the score stops improving early
    - my classifier gets only 40% accuracy
    - the results are not good
    - the training loss gets stuck around 0.3
    - the validation score is stuck at 0.7
    - the loss hovers at 1.8 and goes no lower
  usual:
    [learning-rate-too-high, training-too-short, learning-rate-too-low, labels-read-wrongly,
     scheduler-wrong-cadence, inputs-unscaled, too-little-data, probabilities-as-logits,
     class-imbalance, config-does-not-fit, checkpoint-keys-dropped, model-too-small,
     signal-too-weak, loss-shape-broadcast, pretrained-preprocessing-differs, labels-misaligned]

multi-gpu-worse:
  said:
    - one GPU gives better results than four
    - accuracy drops with DataParallel or DDP
    - distributed training converges more slowly than a single card
    - results depend on the number of devices
    - with 8 GPUs the accuracy is lower than with one
    - the loss is higher in multi-GPU training
    - DDP does not converge, but a single GPU does
    - mAP drops when I train on two cards
    - multi-node results are worse than single node
    - the loss curve differs between DeepSpeed or FSDP and plain training
    - evaluation gives other numbers on several GPUs
    - gradient accumulation gives a different loss than a large batch
  usual:
    [batch-changed-without-retuning, batchnorm-statistics-unreliable, metric-computed-wrongly,
     replicas-drift, ranks-share-data, sampler-never-reshuffled, accumulation-weighted-wrongly,
     ranks-change-update, scheduler-wrong-cadence, versions-changed, evaluation-protocol-differs]

out-of-memory:
  said:
    - CUDA out of memory
    - memory usage keeps growing
    - the process is killed after some epochs
    - GPU memory or RAM fills up
    - it runs out of memory in validation
    - GPU memory increases with every iteration
    - RAM keeps rising until the job is killed
    - I get OOM after a few epochs
    - even batch size 1 does not fit on my card
    - it looks like a memory leak in training
    - memory use jumps when evaluation starts
    - it needs far more memory than the README says
  usual:
    [batch-too-large-for-memory, loss-kept-with-graph, memory-leak, killed-for-memory,
     versions-changed]

overfitting:
  said:
    - validation loss goes up while training loss goes down
    - it memorises the training set and does not generalise
    - test error rises after a few epochs
    - the training loss keeps falling but the validation loss increases
    - the model overfits quickly on my data
    - eval loss rises after the first epoch of fine-tuning
    - validation accuracy stalls while training accuracy reaches 100%
    - val loss does not decrease although train loss does
  usual:
    [too-little-data, distribution-shift, learning-rate-too-high, train-eval-preprocessing-differs,
     signal-too-weak, batchnorm-statistics-stale, labels-mapped-wrongly, class-imbalance,
     metric-computed-wrongly, training-in-eval-mode]

policy-fails-in-rollout:
  said:
    - behaviour cloning has a low loss and never succeeds
    - the arm moves to the wrong place
    - the robot jitters or freezes at inference
    - success rate is 0 in simulation with a trained imitation policy
    - my ACT or diffusion policy has a low loss, but the robot misses the object
    - the fine-tuned VLA gets 0% success on LIBERO
    - the arm shakes or drifts when I deploy the policy
    - the gripper never closes in evaluation
  usual:
    [action-normalisation-not-undone, train-eval-preprocessing-differs, action-convention-differs,
     action-chunk-misaligned, too-little-data, training-too-short, distribution-shift,
     versions-changed, evaluation-protocol-differs, wrong-weights-loaded,
     action-chunk-crosses-episodes]

policy-kl-large:
  said:
    - approx_kl is huge
    - clip fraction is very high
    - the importance ratio explodes
  usual:
    [rl-updates-too-large, learning-rate-too-high, rl-ratio-not-one]

predictions-depend-on-batch:
  said:
    - results change with the evaluation batch size
    - one sample alone gives another output than in a batch
    - batched inference differs from single inference
    - padding changes the prediction
    - the order of the test set changes the accuracy
    - accuracy is different with test batch size 1 and 32
    - generation is fine for one prompt and broken for a batch
    - the embedding of a sentence depends on the other sentences in the batch
    - I get different outputs for the same input when I change the batch size
    - shuffling the validation data changes the score
    - mAP varies with the batch size at evaluation
  usual:
    [evaluation-in-training-mode, attention-mask-missing, batchnorm-statistics-unreliable,
     rlhf-padding-side, precision-changes-result, padding-changes-output, batch-samples-mixed,
     metric-unequal-batches, softmax-over-batch, left-padding-positions, output-read-at-padding,
     metric-computed-wrongly]

q-values-alike:
  said:
    - all actions have nearly the same Q-value
    - Q does not depend on the state

q-values-grow:
  said:
    - Q-values explode
    - the critic loss grows without bound
    - the value estimates diverge
    - the DQN loss keeps increasing
    - the Q loss goes to infinity in SAC
    - the critic diverges in DDPG or TD3
    - Q estimates are far above any possible return
    - the actor loss grows steadily
  usual:
    [rl-q-overestimated, learning-rate-too-high, rl-bootstrap-across-episodes,
     rl-target-network-aliased, rl-reward-scale, rl-target-has-gradient, loss-behaves-as-it-should,
     loss-shape-broadcast, rl-exploration-too-strong, inputs-unscaled, rl-soft-update-wrong]

reference-kl-negative:
  said:
    - KL divergence is negative
    - objective/kl goes below zero

reference-kl-runaway:
  said:
    - KL to the reference explodes
    - the KL term gets huge in GRPO
    - the KL divergence spikes to huge values and the loss with it
  usual:
    [rlhf-kl-too-weak, learning-rate-too-high, rlhf-kl-sign]

return-falls:
  said:
    - the reward decreases as it trains
    - the agent gets worse than random
    - it learns the opposite of what I want
    - the reward goes down from the start of training
    - the mean return gets more and more negative
  usual:
    [learning-rate-too-high, rl-advantage-sign, rl-updates-too-large, rl-reward-favours-quitting,
     rl-reward-scale, rl-exploration-too-weak, rl-entropy-sign, rlhf-advantage-sign,
     inputs-unscaled, rl-action-range]

return-flat:
  said:
    - the agent does not learn
    - the reward does not increase
    - the score stays at the minimum
    - DQN or PPO does not converge on my environment
    - episode reward is always the same
    - the agent never reaches the goal
    - the mean reward only fluctuates
    - success rate stays at zero
    - my PPO agent is not learning in a custom environment
    - DQN stays at -21 on Pong
    - the average reward does not improve after a million steps
    - DDPG does not converge on Pendulum
    - the score on CartPole stays around 10
    - the agent acts randomly even after long training
    - the reward is always zero
    - the episode reward oscillates with no upward trend
    - SAC fails to solve the task
    - my A2C implementation performs badly
    - the reward in GRPO does not go up
    - the accuracy reward stays at 0 during RL training
    - the win rate does not rise
    - the test reward never changes
    - the robot never learns to walk
    - the return is stuck at a low value
    - the agent gets stuck in a local optimum
    - the reward plateaus far below the reported score
    - the actor critic does not learn anything
  usual:
    [training-too-short, rl-reward-too-sparse, recipe-differs, inputs-unscaled,
     learning-rate-too-high, rl-exploration-too-weak, rl-reward-scale, rlhf-no-reward-variance,
     rl-action-range, rl-exploration-schedule, loss-shape-broadcast, versions-changed,
     rl-bootstrap-across-episodes, rl-transitions-misaligned, rl-observation-stale,
     rl-target-network-never-synced, seed-variance, rl-reward-absent, rlhf-completions-too-short,
     rl-state-not-observable, rl-done-mask-wrong, learning-rate-too-low, graph-cut]

return-rises-success-does-not:
  said:
    - high reward but the task is not done
    - the agent exploits the reward
    - reward hacking
    - it farms points and never finishes
    - the reward increases but the behaviour is wrong
    - the agent collects reward without doing the task
    - the RL reward goes up while evaluation accuracy goes down
    - the reward is positive even when the agent does nothing useful
  usual:
    [rl-reward-gamed, rl-reward-repeats, rl-reward-favours-stalling, rlhf-reward-is-length]

rollout-mismatch:
  said:
    - the rollout engine and the actor disagree on log probabilities
  usual:
    [rlhf-engine-numerics-differ, rlhf-sampling-differs-from-scoring, sampler-weights-stale,
     prompt-format-differs]

runs-disagree:
  said:
    - results differ between runs although I set the seed
    - sometimes it learns and sometimes it does not
    - huge variance across seeds
    - every training run gives a different accuracy
    - I fixed the random seed, but training is not reproducible
    - the same code and settings give very different results each time I train
    - some seeds converge and others fail
    - results differ between two machines or GPUs
    - two identical runs have different losses
  usual:
    [run-not-repeatable, seed-variance, versions-changed, rl-reward-scale, evaluation-set-too-small,
     learning-rate-too-high, numbering-changes-between-runs, inputs-unscaled, too-little-data]

runs-diverge:
  said:
    - the refactored code gives other numbers than the old code
    - after upgrading the library, the loss differs from before

samples-poor:
  said:
    - the generated images are just noise
    - sampling gives black or saturated pictures
    - samples have a colour shift
    - the outputs are blurry with artefacts
    - DDIM sampling is broken
    - my DDPM only generates noise after training
    - the generated pictures have strange artefacts
    - the GAN's images are noisy and show nothing
    - the outputs look washed out or too dark
    - the colours of the results are wrong
    - Stable Diffusion gives black images after fine-tuning
    - the reconstructions are blurry
    - the super-resolution output has a checkerboard pattern
    - the synthesised audio is just noise
    - the loss is small, but the samples are bad
    - all generated images look the same
    - the image quality is poor on my own data set
    - the rendered results are distorted
    - the voice sounds robotic and unintelligible
  usual:
    [training-too-short, outputs-decoded-wrongly, too-little-data, diffusion-data-scale-wrong,
     prediction-target-differs, config-does-not-fit, learning-rate-too-high,
     train-eval-preprocessing-differs, half-precision-overflow, wrong-weights-loaded,
     checkpoint-keys-dropped, noise-schedule-differs, versions-changed, gan-discriminator-wins,
     averaged-weights-not-evaluated, inputs-unscaled, timestep-scale-differs, loss-terms-unbalanced,
     flow-direction-reversed, sampler-input-unscaled]

training-crashes:
  said:
    - it throws an exception
    - RuntimeError during training
    - training fails with an error on my own data set
    - "CUDA error: device-side assert triggered"
    - the script crashes with a traceback
    - ValueError or IndexError when I start training

training-hangs:
  said:
    - training freezes with no error
    - the process hangs at the end of an epoch
    - NCCL timeout
    - it gets stuck for hours and prints nothing
    - the progress bar stops and the GPU sits at 100%
    - deadlock in the data loader
    - multi-GPU training gets stuck at the first iteration
    - the program stops responding after validation
    - it hangs forever with no output
  usual:
    [rank-stalls, sample-never-loads, ddp-unused-parameters]

training-slows-down:
  said:
    - each iteration takes longer than the last
    - GPU utilisation is low
    - an epoch takes hours
    - training is very slow
    - the speed drops as training goes on
    - the time per step keeps increasing
    - the GPU is idle most of the time
  usual:
    [loader-too-slow, loss-kept-with-graph, memory-leak]

validation-too-good:
  said:
    - 100% accuracy after one epoch
    - validation is better than training
    - the score is too high to be true
    - validation and training metrics are identical
    - accuracy is above 1
    - great on the test split and useless on new data
    - validation accuracy is 100% from the first epoch
    - the validation loss is lower than the training loss
    - test accuracy is higher than training accuracy
    - my results are much better than the paper's, which is suspicious
    - the validation error is exactly the same as the training error
    - AUC is 1.0
    - the perplexity is unrealistically low
    - the forecast is almost perfect
  usual:
    [train-eval-overlap, metric-on-training-data, metric-computed-wrongly, target-leaks-into-inputs,
     near-duplicates-across-splits, evaluation-set-too-small, evaluation-protocol-differs,
     class-imbalance, loss-behaves-as-it-should, causal-model-sees-future, labels-read-wrongly,
     scaler-fitted-before-split, metric-wrong-axis]

weights-unchanged:
  said:
    - the parameters are not updated
    - grad is None
    - weights are the same before and after a step
    - some layers never train
    - the weights of my new layer do not change during training
    - the gradient is None for some parameters
    - the LoRA weights stay at zero
    - my learnable parameter keeps its initial value
    - the saved checkpoints are all identical
  usual:
    [parameters-not-in-optimizer, graph-cut, optimizer-step-missing, learning-rate-zero,
     parameters-get-no-gradient, updates-lost-to-precision, adapter-not-trained]

worse-after-reload:
  said:
    - the loaded checkpoint predicts at random
    - accuracy drops after saving and loading
    - the restored model behaves as if untrained
    - a separate test script gives worse results than the training log
    - predictions differ in a new session
    - the saved agent plays badly
    - the model is good right after training, but bad when I load it again
    - evaluating the saved checkpoint gives a much lower score than during training
    - the test script gives random results with my trained weights
    - after save and load the predictions are different
    - the reloaded agent gets a low reward
    - validation was 90% in training, and the same checkpoint now scores 10%
    - loading the best model does not reproduce its logged accuracy
    - inference with the trained weights gives garbage, although validation was fine
    - the exported ONNX model gives other outputs than PyTorch
    - the model seems to have lost its training after a restart
    - results from the checkpoint do not match those in the training log
    - from_pretrained on my saved folder gives poor predictions
    - the loaded policy behaves like an untrained one
    - the converted weights perform worse
  usual:
    [checkpoint-keys-dropped, evaluation-in-training-mode, train-eval-preprocessing-differs,
     wrong-weights-loaded, rl-evaluation-env-differs, state-not-saved, config-does-not-fit,
     numbering-changes-between-runs, rl-evaluation-policy-differs, vocabulary-mismatch,
     versions-changed, adapter-not-saved, checkpoint-not-found-skipped, evaluation-protocol-differs,
     adapter-merge-differs]

worse-than-reference:
  said:
    - I cannot reproduce the paper's numbers
    - my score is several points below the reported one
    - the released checkpoint scores lower than the README says
    - my reimplementation is worse than the original
    - it worked with the old version
    - I get 72% where the paper reports 78%
    - with the default settings my mAP is lower than yours
    - the pretrained weights give much worse results than published
    - I followed the README but cannot reach the reported performance
    - there is a large gap between my results and the table
    - my trained model is worse than the released checkpoint
    - evaluating the official model gives a very low score
    - I cannot replicate the results on this data set
    - my FID is much higher than in the paper
    - the returns are below the benchmark curves
    - my numbers do not match those that you report
    - the PyTorch port scores lower than the original implementation
    - accuracy dropped after I updated to the new version
    - training from scratch does not get the claimed PSNR
    - the provided checkpoint outputs wrong results on the demo
    - the word error rate is higher than expected
  usual:
    [recipe-differs, evaluation-protocol-differs, data-prepared-differently, versions-changed,
     batch-changed-without-retuning, wrong-weights-loaded, pretrained-preprocessing-differs,
     seed-variance, training-too-short, checkpoint-keys-dropped, config-does-not-fit,
     train-eval-preprocessing-differs, metric-computed-wrongly, evaluation-in-training-mode]
