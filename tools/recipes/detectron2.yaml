title: Detectron2
from: [detectron2/config/defaults.py]
x-lenient: true
x-strays: drift
