title: Hugging Face's TrainingArguments
from:
  - transformers/training_args.py:TrainingArguments
  - transformers/training_args_seq2seq.py:Seq2SeqTrainingArguments
x-lenient: true
x-strays: drift
x-renamed: {evaluation_strategy: eval_strategy}
x-renamed-in: {transformers: "4.46"}
properties:
  eval_strategy: &interval {type: string, enum: ["no", steps, epoch]}
  logging_strategy: *interval
  save_strategy: {type: string, enum: ["no", steps, epoch, best]}
  lr_scheduler_type:
    enum: [linear, cosine, cosine_with_restarts, polynomial, constant, constant_with_warmup,
           inverse_sqrt, reduce_lr_on_plateau, cosine_with_min_lr, cosine_warmup_with_min_lr,
           warmup_stable_decay]
    x-strays: drift
  warmup_steps: {type: integer, x-until: {transformers: "5.0"}}
  adam_beta1: &fraction {type: number, minimum: 0, maximum: 1}
  adam_beta2: *fraction
  per_device_train_batch_size: &positive {type: integer, minimum: 1}
  gradient_accumulation_steps: *positive
