title: a W&B sweep
x-lenient: true
x-strays: drift
keys:
  any: program name description project entity job image_uri apiVersion kind
  array: command metrics
  object: controller scheduler
properties:
  method: {enum: [grid, random, bayes, custom]}
  run_cap: {type: integer, minimum: 1}
  metric:
    type: object
    x-strays: ignored
    required: [name]
    keys: {any: name impute_while_running, number: target}
    properties:
      goal: {enum: [minimize, maximize]}
      impute: {enum: [latest, best, worst]}
  early_terminate:
    type: object
    x-strays: ignored
    required: [type]
    keys: {integer: min_iter max_iter, number: s, boolean: strict}
    properties:
      type: {enum: [hyperband]}
      eta: {type: number, exclusiveMinimum: 1}
  parameters: &parameters
    type: object
    additionalProperties: {$ref: "#/$defs/parameter"}
$defs:
  parameter:
    type: object
    x-strays: ignored
    keys: {any: value, array: values probabilities, number: min max mu sigma q a b}
    properties:
      parameters: *parameters
      distribution:
        enum: [constant, categorical, categorical_w_probabilities, uniform, int_uniform, q_uniform,
               log_uniform, q_log_uniform, inv_log_uniform, log_uniform_values,
               q_log_uniform_values, inv_log_uniform_values, normal, log_normal, q_normal,
               q_log_normal, beta, q_beta]
