title: Axolotl
from:
  - axolotl/utils/schemas/config.py:AxolotlInputConfig
  - axolotl/integrations/liger/args.py:LigerArgs
  - axolotl/integrations/cut_cross_entropy/args.py:CutCrossEntropyArgs
  - axolotl/integrations/kd/args.py:KDArgs
  - axolotl/integrations/kernels/args.py:KernelsArgs
  - axolotl/integrations/lm_eval/args.py:LMEvalArgs
  - axolotl/integrations/spectrum/args.py:SpectrumArgs
  - axolotl/integrations/grokfast/args.py:GrokfastArgs
x-lenient: true
x-placeholders: ["true", "false", "True", "False"]
x-strays: drift
properties:
  fsdp_config: {x-prefix: fsdp_}
  save_strategy: {type: string, enum: ["no", steps, epoch, best]}
  eval_strategy: {type: string, enum: ["no", steps, epoch]}
