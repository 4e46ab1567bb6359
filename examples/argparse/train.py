import argparse

import yaml

parser = argparse.ArgumentParser()
parser.add_argument("--epochs", type=int, default=90)
parser.add_argument("--batch-size", type=int, default=256)
parser.add_argument("--lr", type=float, default=0.1)
parser.add_argument("--momentum", type=float, default=0.9)
parser.add_argument("--warmup-epochs", type=int, default=0)
parser.add_argument("--optimizer", choices=["sgd", "adamw"], default="sgd")

with open("resnet.yaml") as stream:
    parser.set_defaults(**yaml.safe_load(stream))
print(parser.parse_args())
