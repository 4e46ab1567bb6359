title: GPT-NeoX
from: [megatron/neox_arguments/arguments.py:BASE_CLASSES]
x-lenient: true
x-dashes: true
additionalProperties: false
x-renamed: {save_interval: checkpoint_factor, gas: ""}
