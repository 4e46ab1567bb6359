title: Detectron2
from: [detectron2/config/defaults.py]
x-lenient: true
x-strays: drift
x-loaded-by: get_cfg
x-extended-by: add_\w*config|new_allowed|CfgNode\(|CN\(|from (?!detectron2)\S+ import .*get_cfg
