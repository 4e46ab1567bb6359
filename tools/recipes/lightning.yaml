title: Lightning
x-lenient: true
x-renamed-in: {lightning: "2.0", pytorch-lightning: "2.0", pytorch_lightning: "2.0"}
properties:
  trainer:
    from: [lightning/pytorch/trainer/trainer.py:Trainer]
    type: null
    x-strays: drift
    x-renamed: {gpus: devices, replace_sampler_ddp: use_distributed_sampler}
