import torch
from common import Net, train
from gpu import GPU, class_loss, join_one_rank

join_one_rank()
model = Net().to(GPU)
model = torch.nn.parallel.DistributedDataParallel(model, [0], gradient_as_bucket_view=True)
train(model, class_loss, steps=40)
torch.distributed.destroy_process_group()
