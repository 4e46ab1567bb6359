# NeMo comes in containers that each bring their own Lightning, so old names may still be right.
title: Lightning's trainer
x-lenient: true
properties:
  trainer: {like: "lightning:trainer", x-strays: typos, x-renamed: null}
