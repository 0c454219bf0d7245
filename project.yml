title: "Coreference, discourse deixis and bridging in dialogue"

vars:
  # -1 for the CPU: spacy project run all . --vars.gpu_id 0
  gpu_id: -1
  config: "configs/joint.cfg"
  # 1 to fetch AMI's training file, and train on it too.
  ami_train: 0
  # Folders that hold your own copies of the licensed corpora. All are optional.
  ontonotes: ""
  arrau: ""
  switchboard: ""
  # More options for the papers' systems, such as " --setups T1 T2 --scale configs/cpu-scale.yml".
  # On the command line, the value needs that leading space.
  paper: "--setups T1"

  # The other presets and `smoke` run the same steps, with these changed.
  root: "."
  corpus: "corpus"
  train: ""
  heads: ""
  tune: ""
  follow_ups: ""

  data: >-
    --paths.train ${vars.corpus}/train --paths.dev ${vars.corpus}/validation
    --paths.labelled ${vars.corpus}/labelled/train --paths.invented ${vars.corpus}/invented
    --gpu-id ${vars.gpu_id} --restart-if-changed
  # What makes each other preset of configs/joint.cfg. A large encoder collapses at a higher rate.
  large: >-
    --components.transformer.model.name FacebookAI/roberta-large
    --components.transformer.model.revision 722cf37b1afa9454edce342e7895e588b6ff1d59
    --components.transformer.model.context 96 --components.transformer.model.adapter_rank 16
    --components.transformer.model.rate_scale 0.25 --components.transformer.model.frozen_layers 8
    --corpora.train.sources.pronouns.share 0.4 --training.eval_frequency 1100
    --training.max_steps 2200 --training.optimizer.learn_rate.warmup_steps 100
  small: >-
    --components.transformer.model.name sentence-transformers/all-MiniLM-L6-v2
    --components.transformer.model.revision 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    --components.transformer.model.window 384 --components.transformer.model.context 32
    --components.transformer.model.adapter_rank 0 --components.transformer.model.rate_scale 0.35
    --components.transformer.model.frozen_layers 0 --components.dialogue_coref.model.hidden 128
    --components.dialogue_coref.pronoun_weight 2.0 --nlp.disabled [] --paths.unlabelled corpus/unlabelled
    --corpora.train.sources.train.share 4.0 --corpora.train.sources.labelled.share 1.3
    --corpora.train.sources.gum.share 1.8 --corpora.train.sources.invented.share 1.7
    --corpora.train.sources.pronouns.share 0.4 --corpora.train.sources.unlabelled.share 0.8
    --corpora.train.stammered 0.1 --training.max_steps 7000 --training.eval_frequency 3500
    --training.optimizer.learn_rate.warmup_steps 150
  # Both learn from all the invented dialogues, which are twice the default's.
  all_invented: "--paths.invented corpus/all-invented"
  again: "python -m spacy project run build . --vars.gpu_id ${vars.gpu_id}"
  brief: >-
    --training.max_steps 60 --training.eval_frequency 60 --training.batcher.size 100
    --training.optimizer.learn_rate.warmup_steps 5 --training.optimizer.learn_rate.initial_rate 0.003

directories: ["assets", "corpus"]

workflows:
  all: [fetch, convert, train, heads, tune, follow-ups, evaluate, package]
  build: [train, heads, tune, follow-ups, evaluate]
  large: [fetch, convert, large-build]
  small: [fetch, convert, unlabelled, small-build]
  paper: [fetch, convert, paper-train, paper-assemble]

commands:
  - name: "fetch"
    help: "Get and verify the corpora: from assets/, else from the folder in DIALCOREF_DATA, else by download"
    script: ["python -m scripts.fetch assets --ami-train ${vars.ami_train}"]
    deps: ["data/assets.yml"]
    outputs: ["assets"]
    no_skip: true

  - name: "convert"
    help: "Split the corpora, lay our labels over them, and write DocBins and scoring keys"
    script:
      - >-
        python -m scripts.convert assets ${vars.corpus} --ami-train ${vars.ami_train}
        --ontonotes "${vars.ontonotes}" --arrau "${vars.arrau}" --switchboard "${vars.switchboard}"
    deps: ["assets", "data", "scripts/convert.py", "spacy_dialcoref/corpora"]
    outputs: ["${vars.corpus}"]

  - name: "unlabelled"
    help: "Write the real talk that has no labels, for a teacher to label"
    script: ["python -m scripts.unlabelled assets corpus/unlabelled"]
    deps: ["assets", "data/labelled", "data/pronouns", "scripts/unlabelled.py"]
    outputs: ["corpus/unlabelled"]

  - name: "train"
    help: "Train the encoder's adapters and all heads together. A stopped run continues"
    script:
      - >-
        python -m spacy_dialcoref train ${vars.config} -o ${vars.root}/training/joint
        --paths.gum ${vars.corpus}/gum/train.spacy --paths.pronouns ${vars.corpus}/pronouns/train
        ${vars.data} ${vars.train}
    # Two variables side by side in a list would be read as one.
    deps: ["${vars.config}", "data/labelled", "${vars.corpus}"]
    outputs: ["${vars.root}/training/joint/model-last"]

  - name: "heads"
    help: "Train narrow new deixis and bridging heads over that encoder"
    script:
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o ${vars.root}/training/heads
        --paths.start ${vars.root}/training/joint/model-last --paths.bridges ${vars.corpus}/bridges/train
        ${vars.data} ${vars.heads}
    deps: ["configs/heads.cfg", "${vars.root}/training/joint/model-last"]
    outputs: ["${vars.root}/training/heads/model-last"]

  - name: "tune"
    help: "Choose thresholds and calibrate confidences on the validation sets"
    script:
      - >-
        python -m spacy_dialcoref tune ${vars.root}/training/heads/model-last ${vars.corpus}/validation
        ${vars.corpus}/labelled/validation ${vars.corpus}/pronouns/validation
        -o ${vars.root}/training/pipeline --gpu-id ${vars.gpu_id} ${vars.tune}
    deps: ["${vars.root}/training/heads/model-last", "spacy_dialcoref/evaluation"]
    outputs: ["${vars.root}/training/pipeline"]

  - name: "follow-ups"
    help: "Train the head that completes follow-up questions, and write the finished pipeline"
    script:
      - >-
        python -m scripts.follow_ups train ${vars.root}/training/pipeline
        ${vars.root}/training/finished --gpu-id ${vars.gpu_id} ${vars.follow_ups}
    deps:
      - "${vars.root}/training/pipeline"
      - "data/follow-ups"
      - "scripts/follow_ups.py"
      - "spacy_dialcoref/follow_ups"
      - "spacy_dialcoref/training/rewrites"
    outputs: ["${vars.root}/training/finished"]

  - name: "evaluate"
    help: "Score the finished pipeline on the validation, measuring and test sets, and the everyday suite"
    script:
      - >-
        python -m scripts.report ${vars.root}/training/finished ${vars.corpus}/validation
        ${vars.corpus}/labelled/validation ${vars.corpus}/measuring --predicted-only
        -o ${vars.root}/metrics/validation.json --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts.report ${vars.root}/training/finished ${vars.corpus}/test
        -o ${vars.root}/metrics/test.json --gpu-id ${vars.gpu_id}
      - >-
        python -m scripts.pronoun_report ${vars.root}/training/finished ${vars.corpus}
        --output ${vars.root}/metrics/pronouns.json --gpu-id ${vars.gpu_id}
      - "python -m scripts.behaviour ${vars.root}/training/finished"
    deps: ["${vars.root}/training/finished"]
    outputs: ["${vars.root}/metrics"]

  - name: "package"
    help: "Build a wheel that holds the finished pipeline"
    script: ["python -m scripts.package ${vars.root}/training/finished ${vars.root}/dist"]
    deps: ["${vars.root}/training/finished"]
    outputs: ["${vars.root}/dist"]
    no_skip: true

  - name: "ship"
    help: "Replace the weights in en_dialcoref/ with the finished pipeline"
    script: ["python -m scripts.ship training/finished en_dialcoref"]
    deps: ["training/finished"]
    outputs: ["en_dialcoref/pipeline"]

  - name: "large-build"
    help: "The same steps on roberta-large, in training/large/"
    script:
      - >-
        ${vars.again} --vars.root training/large --vars.train " ${vars.large} ${vars.all_invented}"
        --vars.heads " ${vars.all_invented}"
    deps: ["configs/joint.cfg", "corpus"]
    outputs: ["training/large/training/finished"]

  - name: "large-ship"
    help: "Replace the large preset's weights in en_dialcoref/"
    script: ["python -m scripts.ship training/large/training/finished en_dialcoref --preset large"]
    deps: ["training/large/training/finished"]
    outputs: ["en_dialcoref/large"]

  - name: "small-build"
    help: "The same steps on MiniLM-L6, which the default preset helps to teach, in training/small/"
    script:
      - >-
        ${vars.again} --vars.root training/small --vars.train " ${vars.small} ${vars.all_invented}"
        --vars.heads " ${vars.all_invented}" --vars.tune " --eight-bit"
    deps: ["configs/joint.cfg", "corpus", "en_dialcoref/pipeline"]
    outputs: ["training/small/training/finished"]

  - name: "small-ship"
    help: "Replace the small preset's weights in en_dialcoref/"
    script: ["python -m scripts.ship training/small/training/finished en_dialcoref --preset small"]
    deps: ["training/small/training/finished"]
    outputs: ["en_dialcoref/small"]

  - name: "paper-train"
    help: "Train the two papers' systems, and print their tables with the papers' figures beside ours"
    script:
      - "python -m scripts.paper train --out training/paper --keys test --gpu-id ${vars.gpu_id} ${vars.paper}"
    deps:
      - "configs"
      - "corpus"
    outputs:
      - "training/paper/table.md"
    no_skip: true

  - name: "paper-assemble"
    help: "Join Li et al.'s five steps into one pipeline"
    script:
      - >-
        python -m scripts.paper assemble training/paper/mentions/model-best
        training/paper/coref/model-best training/paper/nonref/model-best
        training/paper/deixis/model-best training/paper/bridging-T1/model-best
        --out training/paper/pipeline
    deps:
      - "training/paper/results.json"
    outputs:
      - "training/paper/pipeline"

  - name: "smoke"
    help: "The steps of `all` on invented data and a tiny encoder, in training/smoke/, with no network"
    script:
      - "python -m scripts.tiny_encoder training/smoke/encoder"
      - "python -m scripts.convert assets training/smoke/corpus --smoke data/smoke.txt"
      - >-
        ${vars.again} --vars.root training/smoke --vars.corpus training/smoke/corpus
        --vars.heads " ${vars.brief} --corpora.train.words 2000" --vars.follow_ups " --smoke"
        --vars.train " ${vars.brief} --components.transformer.model.name training/smoke/encoder
        --components.transformer.model.revision null --components.transformer.model.frozen_layers 0"
      - "python -m scripts.package training/smoke/training/finished training/smoke/dist"
    deps: ["${vars.config}", "configs/heads.cfg", "data/smoke.txt"]
    outputs: ["training/smoke/dist"]
    no_skip: true
