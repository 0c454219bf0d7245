"""Making a pipeline: the loop, corpus readers, augmentation, distillation and adapting."""
