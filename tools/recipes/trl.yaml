title: TRL
like: hf-arguments
from:
  - trl/trainer/sft_config.py:SFTConfig
  - trl/trainer/dpo_config.py:DPOConfig
  - trl/trainer/grpo_config.py:GRPOConfig
  - trl/trainer/kto_config.py:KTOConfig
  - trl/trainer/reward_config.py:RewardConfig
  - trl/trainer/rloo_config.py:RLOOConfig
  - trl/trainer/model_config.py:ModelConfig
  - trl/scripts/utils.py:ScriptArguments
keys: {any: env datasets dataset max_seq_length max_prompt_length torch_dtype}
