source: https://github.com/keras-team/keras/pull/3383
domain: supervised
needs: []
command: [python, train.py]
symptom: "My VAE for tile patterns reconstructs almost nothing of its input. About a quarter of the pixels are wrong and the loss is flat."
cause: "The reconstruction term is averaged over pixels while the KL term is summed over latent dimensions, so KL weighs 144 times too much and the posterior collapses."
where: ['train.py:31']
expect: "posterior.collapse|kl.*(weigh|dominat|scale|sum|balanc|overwhelm)|reconstruction.*(mean|averag|scale|too small)|reduction"
broken: {val_pixel_error: 0.2391}
fixed: {val_pixel_error: 0.0127}
