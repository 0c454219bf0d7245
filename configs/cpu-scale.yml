# The papers' systems at a size that a CPU can train. Each config takes those that it has.
epochs: 5
overrides:
  vars.encoder: "sentence-transformers/all-MiniLM-L6-v2"
  vars.tokenizer: null
  vars.rate_scale: 0.2
  vars.hidden: 150
  vars.dropout: 0.1
  vars.top_k: 30
  vars.max_words: 800
  training.batcher.size: 2
  training.optimizer.learn_rate.initial_rate: 0.001
