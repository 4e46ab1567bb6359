title: LLaMA-Factory
like: hf-arguments
from:
  - llamafactory/hparams/parser.py:_TRAIN_ARGS
  - llamafactory/hparams/evaluation_args.py:EvaluationArguments
x-renamed: {evaluation_strategy: eval_strategy}
