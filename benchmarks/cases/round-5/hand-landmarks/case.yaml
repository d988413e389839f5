source: https://github.com/robertklee/COCO-Human-Pose/pull/29
domain: supervised
needs: []
command: [python, train.py]
symptom: "My landmark model finds the head fine, but both hands are predicted near the middle of the body, several pixels off, however long I train."
cause: "The horizontal flip mirrors the x coordinates but does not swap the left and right hand keypoints, so half of the training targets have the two hands exchanged."
where: ['train.py:24']
expect: "flip.*(swap|left|right|keypoint|landmark|label|target)|mirror.*(swap|left|right|keypoint|label|target)|left.*right.*(swap|exchang)|augment.*(label|target|keypoint)"
broken: {val_error_px: 3.1}
fixed: {val_error_px: 0.36}
