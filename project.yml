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
  # More options for the papers' systems, such as "--setups T1 T2 --scale configs/cpu-scale.yml".
  paper: "--setups T1"
  codi_crac_url: "https://raw.githubusercontent.com/UniversalAnaphora/CODI-CRAC22-Corpus/2f7b2506b87e2fd58da44b4f1d197483deba03ef"
  gum_url: "https://raw.githubusercontent.com/amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316"
  smoke: >-
    --restart --paths.train training/smoke/corpus/train --paths.dev training/smoke/corpus/validation
    --paths.invented training/smoke/corpus/invented --training.batcher.size 100
    --training.max_steps 60 --training.eval_frequency 30
    --training.optimizer.learn_rate.warmup_steps 5 --training.optimizer.learn_rate.initial_rate 0.003
  smoke_joint: >-
    --components.transformer.model.name training/smoke/encoder
    --components.transformer.model.revision null --paths.gum training/smoke/corpus/gum/train.spacy

directories: ["assets", "corpus"]

workflows:
  all:
    - fetch
    - convert
    - train
    - heads
    - tune
    - train-final
    - heads-final
    - finish
    - evaluate
    - package
  fast:
    - fetch
    - convert
    - fast-train
    - fast-heads
    - fast-finish
  paper:
    - fetch
    - convert
    - paper-train
    - paper-assemble

commands:
  - name: "fetch"
    help: "Get and verify the corpora: from assets/, else from the folder in DIALCOREF_DATA, else by download"
    script:
      - "python -m scripts.fetch assets --ami-train ${vars.ami_train}"
    deps:
      - "scripts/fetch.py"
    outputs:
      - "assets/codi-crac22"
      - "assets/gum"
    no_skip: true

  - name: "convert"
    help: "Split the corpora, and write DocBins and scoring keys to corpus/"
    script:
      - >-
        python -m scripts.convert assets corpus --ami-train ${vars.ami_train}
        --ontonotes "${vars.ontonotes}" --arrau "${vars.arrau}" --switchboard "${vars.switchboard}"
    deps:
      - "assets/codi-crac22"
      - "assets/gum"
      - "data"
      - "scripts/convert.py"
      - "spacy_dialcoref/training/gum"
    outputs:
      - "corpus/train"
      - "corpus/validation"
      - "corpus/test"
      - "corpus/gum"

  - name: "train"
    help: "Train on everything but the validation set. A stopped run continues"
    script:
      - >-
        python -m spacy_dialcoref train ${vars.config} -o training/held-out
        --gpu-id ${vars.gpu_id} --restart-if-changed
    deps:
      - "${vars.config}"
      - "corpus/train"
      - "corpus/validation"
      - "corpus/gum"
      - "corpus/invented"
    outputs:
      - "training/held-out/model-last"

  - name: "heads"
    help: "Train small new deixis and bridging heads over that encoder"
    script:
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o training/held-out-heads
        --gpu-id ${vars.gpu_id} --restart-if-changed
    deps:
      - "configs/heads.cfg"
      - "training/held-out/model-last"
    outputs:
      - "training/held-out-heads/model-last"

  - name: "tune"
    help: "Choose the thresholds on the validation set, and score it"
    script:
      - >-
        python -m scripts.tune training/held-out-heads/model-last corpus/validation
        training/thresholds.json --gpu-id ${vars.gpu_id}
      - "python -m scripts.finish training/held-out-heads/model-last training/thresholds.json training/tuned"
      - >-
        python -m scripts.report training/tuned corpus/validation -o metrics/validation.json
        --gpu-id ${vars.gpu_id}
    deps:
      - "training/held-out-heads/model-last"
      - "corpus/validation"
      - "scripts/tune.py"
    outputs:
      - "training/thresholds.json"
      - "metrics/validation.json"

  - name: "train-final"
    help: "Train a little further, with the validation set too"
    script:
      - >-
        python -m spacy_dialcoref train ${vars.config} -o training/final
        --gpu-id ${vars.gpu_id} --restart-if-changed --paths.start training/held-out/model-last
        --corpora.train.sources.validation.share 3.0 --corpora.train.sources.gum.share 0.0
        --training.max_steps 300 --training.optimizer.learn_rate.initial_rate 0.0003
        --training.optimizer.learn_rate.warmup_steps 30
    deps:
      - "${vars.config}"
      - "training/held-out/model-last"
    outputs:
      - "training/final/model-last"

  - name: "heads-final"
    help: "Train the small heads over the final encoder, with the validation set too"
    script:
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o training/final-heads
        --gpu-id ${vars.gpu_id} --restart-if-changed --paths.start training/final/model-last
        --corpora.train.corpus.sources.validation.share 1.0
    deps:
      - "configs/heads.cfg"
      - "training/final/model-last"
    outputs:
      - "training/final-heads/model-last"

  - name: "finish"
    help: "Give the final pipeline the tuned thresholds and half-size weights"
    script:
      - "python -m scripts.finish training/final-heads/model-last training/thresholds.json training/pipeline"
    deps:
      - "training/final-heads/model-last"
      - "training/thresholds.json"
    outputs:
      - "training/pipeline"

  - name: "evaluate"
    help: "Score the finished pipeline on the test files that were fetched, and on GUM dev"
    script:
      - >-
        python -m scripts.report training/pipeline corpus/test corpus/gum/dev.spacy
        -o metrics/test.json --gpu-id ${vars.gpu_id}
      - "python -m scripts.behaviour training/pipeline"
    deps:
      - "training/pipeline"
      - "corpus/test"
    outputs:
      - "metrics/test.json"

  - name: "package"
    help: "Build a wheel that holds the finished pipeline"
    script:
      - "python -m scripts.package training/pipeline dist"
    deps:
      - "training/pipeline"
    outputs:
      - "dist"
    no_skip: true

  - name: "ship"
    help: "Replace the weights in en_dialcoref/ with the finished pipeline"
    script:
      - "python -m scripts.ship training/pipeline en_dialcoref"
    deps:
      - "training/pipeline"
    outputs:
      - "en_dialcoref/pipeline"

  - name: "fast-train"
    help: "Distil the installed en_dialcoref into distilroberta. A stopped run continues"
    script:
      - >-
        python -m spacy_dialcoref train configs/fast.cfg -o training/distilled
        --gpu-id ${vars.gpu_id} --restart-if-changed
    deps:
      - "configs/fast.cfg"
      - "corpus/train"
      - "corpus/gum"
      - "corpus/invented"
      - "en_dialcoref/pipeline"
    outputs:
      - "training/distilled/model-last"

  - name: "fast-heads"
    help: "Train small new deixis and bridging heads over the distilled encoder"
    script:
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o training/distilled-heads
        --gpu-id ${vars.gpu_id} --restart-if-changed --paths.start training/distilled/model-last
    deps:
      - "configs/heads.cfg"
      - "training/distilled/model-last"
    outputs:
      - "training/distilled-heads/model-last"

  - name: "fast-finish"
    help: "Choose the fast pipeline's thresholds, and score it"
    script:
      - >-
        python -m scripts.tune training/distilled-heads/model-last corpus/validation
        training/fast-thresholds.json --gpu-id ${vars.gpu_id}
      - "python -m scripts.finish training/distilled-heads/model-last training/fast-thresholds.json training/fast"
      - >-
        python -m scripts.report training/fast corpus/test corpus/gum/dev.spacy
        -o metrics/fast.json --gpu-id ${vars.gpu_id}
      - "python -m scripts.behaviour training/fast"
    deps:
      - "training/distilled-heads/model-last"
    outputs:
      - "training/fast"
      - "metrics/fast.json"

  - name: "fast-ship"
    help: "Replace the fast preset's weights in en_dialcoref/"
    script:
      - "python -m scripts.ship training/fast en_dialcoref --preset fast"
    deps:
      - "training/fast"
    outputs:
      - "en_dialcoref/fast"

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
      - "python -m scripts.fetch training/smoke/assets --manifest data/smoke.yml --source data"
      - "python -m scripts.convert training/smoke/assets training/smoke/corpus --smoke"
      - "python -m scripts.tiny_encoder training/smoke/encoder"
      - "python -m spacy_dialcoref train ${vars.config} -o training/smoke/held-out ${vars.smoke} ${vars.smoke_joint}"
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o training/smoke/held-out-heads ${vars.smoke}
        --paths.start training/smoke/held-out/model-last --corpora.train.words 2000
      - >-
        python -m scripts.tune training/smoke/held-out-heads/model-last training/smoke/corpus/validation
        training/smoke/thresholds.json
      - >-
        python -m spacy_dialcoref train ${vars.config} -o training/smoke/final ${vars.smoke}
        ${vars.smoke_joint} --paths.start training/smoke/held-out/model-last
        --corpora.train.sources.validation.share 2.0
      - >-
        python -m spacy_dialcoref train configs/heads.cfg -o training/smoke/final-heads ${vars.smoke}
        --paths.start training/smoke/final/model-last --corpora.train.words 2000
        --corpora.train.corpus.sources.validation.share 1.0
      - >-
        python -m scripts.finish training/smoke/final-heads/model-last training/smoke/thresholds.json
        training/smoke/pipeline
      - "python -m scripts.report training/smoke/pipeline training/smoke/corpus/test -o training/smoke/test.json"
      - "python -m scripts.package training/smoke/pipeline training/smoke/dist"
    deps:
      - "${vars.config}"
      - "configs/heads.cfg"
      - "data/smoke.txt"
    outputs:
      - "training/smoke/dist"
    no_skip: true

# `fetch` checks `sha256` or `git_blob`; `checksum` is the MD5 that `spacy project assets` checks.
# An `extra` file is optional, and one that is `on_request` is fetched only with ami_train.
assets:
  - {dest: "assets/codi-crac22/AMI_dev_v2.2022.CONLLUA", url: "${vars.codi_crac_url}/AMI_dev_v2.2022.CONLLUA", checksum: "172ff41c11036d3f2beb648837b4111a", sha256: "ee2baff340f552991ff37d6564b88045f60c9d3b706c5b98725512a15895685e"}
  - {dest: "assets/codi-crac22/Persuasion_dev.2022.CONLLUA", url: "${vars.codi_crac_url}/Persuasion_dev.2022.CONLLUA", checksum: "3850260c960ae0419bf2d33d9c3fe14f", sha256: "fe339015005591b54b97c3d57f0c7c95e9412e963d6da59ce966d9ba5faeae87"}
  - {dest: "assets/codi-crac22/Persuasion_test.2022.CONLLUA", url: "${vars.codi_crac_url}/Persuasion_test.2022.CONLLUA", checksum: "a4fad013b892996f59ef76895aaaca80", sha256: "a920cdbcf013fb5efda776ae7cc357db16496d95cf6d0c7d07ae0700f90737ec"}
  - {dest: "assets/codi-crac22/Persuasion_train.2022.CONLLUA", url: "${vars.codi_crac_url}/Persuasion_train.2022.CONLLUA", checksum: "3bd742213da44ab98726d8be484a9c07", sha256: "a0ae82f759977e4923104bed86dded6c9b9909eab2d486692978af6a3b58ab12"}
  - {dest: "assets/codi-crac22/light_dev.2022.CONLLUA", url: "${vars.codi_crac_url}/light_dev.2022.CONLLUA", checksum: "e387a2a72f39fc6ac5ba9c8c6bd55266", sha256: "4ac87503f811f77da3c27c41bc4c2a4fc807e02f747755ab0515660aa45b201e"}
  - {dest: "assets/codi-crac22/light_train.2022.CONLLUA", url: "${vars.codi_crac_url}/light_train.2022.CONLLUA", checksum: "daea99efd824d2b5b7d91740b7a46c3c", sha256: "e82b226e24b41542472b8e549b373d509276c46c30ef308bde144576d737cc27"}
  - {dest: "assets/codi-crac22/AMI_test.2022.CONLLUA", url: "${vars.codi_crac_url}/AMI_test.2022.CONLLUA", git_blob: "28e1d95542898d14713a00f56dea66e0dfd6655f", extra: true}
  - {dest: "assets/codi-crac22/light_test.2022.CONLLUA", url: "${vars.codi_crac_url}/light_test.2022.CONLLUA", git_blob: "3ea13dcf3ab8c25639dab5c1cf1c4f08baf4bef0", extra: true}
  - {dest: "assets/codi-crac22/AMI_train_v2.2022.CONLLUA", url: "${vars.codi_crac_url}/AMI_train_v2.2022.CONLLUA", git_blob: "13528ab840dbe4ab6e7052fb4b84a38d6e8bd0bb", extra: true, on_request: true}
  - {dest: "assets/gum/dev/GUM_academic_exposure.conllu", url: "${vars.gum_url}/dep/GUM_academic_exposure.conllu", checksum: "ea71071edaba8a299bb15aaa5622c0a6", sha256: "356cf6876d525b5f23ae7536f86ed9e44df748143233f3c996748bd010f01232"}
  - {dest: "assets/gum/dev/GUM_academic_librarians.conllu", url: "${vars.gum_url}/dep/GUM_academic_librarians.conllu", checksum: "15d46882cc0ab866a766359fb0c9ec49", sha256: "1b3d0f587f89b5790d80a176c798ce000a09c5500ef83305ad38098eb873d85d"}
  - {dest: "assets/gum/dev/GUM_bio_byron.conllu", url: "${vars.gum_url}/dep/GUM_bio_byron.conllu", checksum: "00ec2d002e0714d64fa91fd317f1a23a", sha256: "92eb62810e445fceb4255f63074431fcce3a68b2f761b49fe0aa4a73cf0ce8ab"}
  - {dest: "assets/gum/dev/GUM_bio_emperor.conllu", url: "${vars.gum_url}/dep/GUM_bio_emperor.conllu", checksum: "4536efdf179b2cd45555255fe016c5b2", sha256: "f8779434dbee1ac0ce529dd46eb53786b1ff4422d441be0148f16a13b07c2f6b"}
  - {dest: "assets/gum/dev/GUM_conversation_grounded.conllu", url: "${vars.gum_url}/dep/GUM_conversation_grounded.conllu", checksum: "f3cc3efa9051c4308b9da45541780513", sha256: "17b5cfd53abf722601dfcb83b138ab4cfe8036a0eb7bf8e7958be9d38a1159c7"}
  - {dest: "assets/gum/dev/GUM_conversation_risk.conllu", url: "${vars.gum_url}/dep/GUM_conversation_risk.conllu", checksum: "8c02766f7ea5a2105179329fc026d24e", sha256: "a2ce9bc1adeebee4dcff5e8d525eb59348b48ac5538f65e93271c181e978aae9"}
  - {dest: "assets/gum/dev/GUM_court_loan.conllu", url: "${vars.gum_url}/dep/GUM_court_loan.conllu", checksum: "6480cb1d62ea8bb0aacc1565556d98b4", sha256: "b764c0c58bcd9ceace10fcc15f46849a43c260a30060506c8b70dd9932747bed"}
  - {dest: "assets/gum/dev/GUM_court_negligence.conllu", url: "${vars.gum_url}/dep/GUM_court_negligence.conllu", checksum: "84f6d345de7701a3aed2411fe7f75388", sha256: "bd1ff4b9c6b9c9d15d40f353754e2db0efd817392f704b0bf9b8825ca117121d"}
  - {dest: "assets/gum/dev/GUM_interview_cyclone.conllu", url: "${vars.gum_url}/dep/GUM_interview_cyclone.conllu", checksum: "c134ac8d719119ca05fb311a139e1dc9", sha256: "77a0d8b49cc8257e67eb4177528ea47ca24108dd35c1a6a647250b01c7630800"}
  - {dest: "assets/gum/dev/GUM_interview_gaming.conllu", url: "${vars.gum_url}/dep/GUM_interview_gaming.conllu", checksum: "de7b5cff667bbc53dc872fdd15e3eed0", sha256: "85997cad507d520cf79ea02a9f6466c7136faf0b1f786366e26fe30bd9947d85"}
  - {dest: "assets/gum/dev/GUM_news_homeopathic.conllu", url: "${vars.gum_url}/dep/GUM_news_homeopathic.conllu", checksum: "38027a6940ced96056a06fe9b0ed1a35", sha256: "783a2eae782ce45ce1c5d2381167e4203f898b6ebf4d8d9450b39904afdcd275"}
  - {dest: "assets/gum/dev/GUM_news_iodine.conllu", url: "${vars.gum_url}/dep/GUM_news_iodine.conllu", checksum: "5076981482406080f49b6226fd753579", sha256: "f1ac6c284110d2f1e2ab3fa8f846214de9eddc70b81bbd8b571c14f4a7f1fbdb"}
  - {dest: "assets/gum/dev/GUM_speech_impeachment.conllu", url: "${vars.gum_url}/dep/GUM_speech_impeachment.conllu", checksum: "44821c1c79aec2f898de4c6ca3b51504", sha256: "2a45bdef838c759898e6e45eb95f93ec530574f2e8b195ad9e29f0ff7db2462f"}
  - {dest: "assets/gum/dev/GUM_speech_inauguration.conllu", url: "${vars.gum_url}/dep/GUM_speech_inauguration.conllu", checksum: "d6e09624e10d0a3e70f62f82f4540e19", sha256: "8d7e2192f2c180d0900ade7bf00690eab0cae6039fe661622c1d615ec426a2a9"}
  - {dest: "assets/gum/dev/GUM_textbook_governments.conllu", url: "${vars.gum_url}/dep/GUM_textbook_governments.conllu", checksum: "63a7f960e57fbc9851c629e368b2b4b0", sha256: "dc98a70feaf0aecfdaa240526ae062ad335cb900035300ff1bd98925eb681141"}
  - {dest: "assets/gum/dev/GUM_textbook_labor.conllu", url: "${vars.gum_url}/dep/GUM_textbook_labor.conllu", checksum: "8fef72481f6e3f6f072ed29bc60f328b", sha256: "32f051d6265d7cd4357a3547b7d7e128e2145e1e561f39e699a9eee5c63390d2"}
  - {dest: "assets/gum/dev/GUM_vlog_portland.conllu", url: "${vars.gum_url}/dep/GUM_vlog_portland.conllu", checksum: "94cda3490598f51ba5042358236fd2a1", sha256: "8617c18c4327ecd40734bf51d3d7646fbac479542d55c6250752b623f8089933"}
  - {dest: "assets/gum/dev/GUM_vlog_radiology.conllu", url: "${vars.gum_url}/dep/GUM_vlog_radiology.conllu", checksum: "69b756931b95b78d97baed2d9feba0c4", sha256: "b31c0fbb9139419e659cc0f9b6b75e658430b270d81f7beba3be7e3b40dcf376"}
  - {dest: "assets/gum/dev/GUM_voyage_athens.conllu", url: "${vars.gum_url}/dep/GUM_voyage_athens.conllu", checksum: "3a0b01a4e7b006641168d95df7b0f423", sha256: "0f05073e31ed9d73ed7383ab8165b91e16c7079ffbf61bd577e7a1738aed9ece"}
  - {dest: "assets/gum/dev/GUM_voyage_coron.conllu", url: "${vars.gum_url}/dep/GUM_voyage_coron.conllu", checksum: "7b872583ccc70ee81a1dcd95bbd0946b", sha256: "8afaf7cd74444728880ee55b38dcbb141cd6039f2bec41ed55ffcd7cd84ecb08"}
  - {dest: "assets/gum/train/GUM_academic_art.conllu", url: "${vars.gum_url}/dep/GUM_academic_art.conllu", checksum: "280bf9c6abb7c847362e29eafa1e3f8f", sha256: "d6431c21f0bf552f1e7c390e43c101915177cfb966220e5c5a7dd72de4e05f67"}
  - {dest: "assets/gum/train/GUM_academic_census.conllu", url: "${vars.gum_url}/dep/GUM_academic_census.conllu", checksum: "3af261fe6e0882fb4ea1661d5f14adda", sha256: "777c66d2db543da04a897edca3c2ba92b200fe8349ee9b0c213d3a59da6a3e28"}
  - {dest: "assets/gum/train/GUM_academic_economics.conllu", url: "${vars.gum_url}/dep/GUM_academic_economics.conllu", checksum: "e1979c2f57d598f4de3574152d5a46e6", sha256: "5c2ffd2d89efb8c7e73395b39c6203b645b12c1ee6a1ed3751c096e99fa9f591"}
  - {dest: "assets/gum/train/GUM_academic_enjambment.conllu", url: "${vars.gum_url}/dep/GUM_academic_enjambment.conllu", checksum: "4a1fbbdee67975824fc0307e6ad6bdbf", sha256: "52031cbde127de5f455cb3795524a2a5ee57a6a70fb6e20816c0caa5a81edb24"}
  - {dest: "assets/gum/train/GUM_academic_epistemic.conllu", url: "${vars.gum_url}/dep/GUM_academic_epistemic.conllu", checksum: "be4aafea5f02e5c1acb1f7bcba207cba", sha256: "7ccf13738b1e553faa703d369640a56b3083b940ad38c00a716f73a97e9c65f6"}
  - {dest: "assets/gum/train/GUM_academic_games.conllu", url: "${vars.gum_url}/dep/GUM_academic_games.conllu", checksum: "bdb33ada9e30f18f5f6186141c7612e8", sha256: "a800bacdd317ade5f50e533eb8351335fdea90143bb883a5ee38c77bf58ff477"}
  - {dest: "assets/gum/train/GUM_academic_huh.conllu", url: "${vars.gum_url}/dep/GUM_academic_huh.conllu", checksum: "2532a5852d4c70df1ab3f8b49510aa29", sha256: "50554d707b7fd391922d93c09752ea9107785ce187bc7a9497684a859711cc54"}
  - {dest: "assets/gum/train/GUM_academic_implicature.conllu", url: "${vars.gum_url}/dep/GUM_academic_implicature.conllu", checksum: "d2049e4b8749ce32102a06164ec883ee", sha256: "67b731cf0713f8c68676d65be28fe50aa81cf3c276ee9040c2db442d794b1fa1"}
  - {dest: "assets/gum/train/GUM_academic_lighting.conllu", url: "${vars.gum_url}/dep/GUM_academic_lighting.conllu", checksum: "c48a63dedddd30d5e08d98aa92a1f361", sha256: "8e26767d55b59b909a5bafcd571612f38a2c7197b62e94cc12924d75c33f74b2"}
  - {dest: "assets/gum/train/GUM_academic_mutation.conllu", url: "${vars.gum_url}/dep/GUM_academic_mutation.conllu", checksum: "4791f3127545a581ded410f21fa1372a", sha256: "f51da0aef1677272e816990f97633dd2b89742dce6fd020d082757dcaff03d8a"}
  - {dest: "assets/gum/train/GUM_academic_replication.conllu", url: "${vars.gum_url}/dep/GUM_academic_replication.conllu", checksum: "8ca2030d2edc32df7bb79c184c42c705", sha256: "02a5f9d878274b81f6478e13ecd0e79c551c9e7e36e0b0f69956a08c49b366c4"}
  - {dest: "assets/gum/train/GUM_academic_salinity.conllu", url: "${vars.gum_url}/dep/GUM_academic_salinity.conllu", checksum: "b01d7c36505bd08350cec18f3882fe58", sha256: "5dc6b9ebbed25e1129623c61ce7d56f9dc6199d8e23c094a7bcd7ff86c6c3855"}
  - {dest: "assets/gum/train/GUM_academic_theropod.conllu", url: "${vars.gum_url}/dep/GUM_academic_theropod.conllu", checksum: "7b1ba0a18d24ce812845c77ad747e17a", sha256: "7b9ac87cc633bb3b6207a663f65624c5d6ccc9c1f6ad6f0b3f609d785ede786a"}
  - {dest: "assets/gum/train/GUM_academic_thrones.conllu", url: "${vars.gum_url}/dep/GUM_academic_thrones.conllu", checksum: "1c3132453ffee4ee6fb642c5aa417d4a", sha256: "096b7697880e06df7e41aa49b979f74027fe82b2d733c77d6162bdbb9ef18415"}
  - {dest: "assets/gum/train/GUM_bio_bernoulli.conllu", url: "${vars.gum_url}/dep/GUM_bio_bernoulli.conllu", checksum: "3eed5dcac5609e5527d873ce67ae6add", sha256: "d90ed111c021da2ecaaa485beb8056a3fbb9e80188d945418563f7247c9ed482"}
  - {dest: "assets/gum/train/GUM_bio_chao.conllu", url: "${vars.gum_url}/dep/GUM_bio_chao.conllu", checksum: "e426e337bb7eedd5dc89f1646e2de7bc", sha256: "1d345612322adfb110a36ded23d5086d072ec9a453f5305d633a2f49044e9d4d"}
  - {dest: "assets/gum/train/GUM_bio_enfant.conllu", url: "${vars.gum_url}/dep/GUM_bio_enfant.conllu", checksum: "c8474046a065e184e0e210f5ca81a2e0", sha256: "2a0069875169fbe7c51ad577bb852a0d049027356dff287d0228f034693840d5"}
  - {dest: "assets/gum/train/GUM_bio_fillmore.conllu", url: "${vars.gum_url}/dep/GUM_bio_fillmore.conllu", checksum: "ed99dc4201bee22474608f1569863ab7", sha256: "c42f96f872e736f694b71a79db5ee1b1d656be445621d63fe9934bf5552561d2"}
  - {dest: "assets/gum/train/GUM_bio_galois.conllu", url: "${vars.gum_url}/dep/GUM_bio_galois.conllu", checksum: "951cb3caa8cacc628bf5b42af1e30947", sha256: "61b9e0ec88c5b76ac492a95ffa463cd0c758f1f85bf0eb4970f5226d32344648"}
  - {dest: "assets/gum/train/GUM_bio_goode.conllu", url: "${vars.gum_url}/dep/GUM_bio_goode.conllu", checksum: "68a9cbbee68ae5bc99d3b1548d765077", sha256: "4f2fddbb69e884de404d6eec7f20ae93b9dc8ef3c06df31404eb4a58c7fa7260"}
  - {dest: "assets/gum/train/GUM_bio_gordon.conllu", url: "${vars.gum_url}/dep/GUM_bio_gordon.conllu", checksum: "732af594d5585073902734efbb1ef51d", sha256: "b0a08e66f342cd67d2477a85c370db3b920ef0fe8c13dd0c414ba8dfce4cb8fa"}
  - {dest: "assets/gum/train/GUM_bio_hadid.conllu", url: "${vars.gum_url}/dep/GUM_bio_hadid.conllu", checksum: "b01734258a8bb593d0dfc68153ca3aa5", sha256: "ab2923df93f61913c2e2130517ef3c3033877ba3444963c54283335b96844298"}
  - {dest: "assets/gum/train/GUM_bio_higuchi.conllu", url: "${vars.gum_url}/dep/GUM_bio_higuchi.conllu", checksum: "d17f02ec95ef9ec6061053a279d3f055", sha256: "442a7a6440d1897fa9c10b89f224294381a90f067f54bc55d92cce052dcee3a8"}
  - {dest: "assets/gum/train/GUM_bio_holt.conllu", url: "${vars.gum_url}/dep/GUM_bio_holt.conllu", checksum: "7f61bc2f984304df07f0acade60c5c73", sha256: "c0ebc50e24e02634a059cfd837c678ed61fd162e0817c352648fd4d9b2f0392b"}
  - {dest: "assets/gum/train/GUM_bio_jerome.conllu", url: "${vars.gum_url}/dep/GUM_bio_jerome.conllu", checksum: "f2f8d8004eb9948be7b9695006f08298", sha256: "7513bf37ad44ff38e72972338e83babe14cde19757c030a1921adc46b9809756"}
  - {dest: "assets/gum/train/GUM_bio_marbles.conllu", url: "${vars.gum_url}/dep/GUM_bio_marbles.conllu", checksum: "b8dd29d87d078d60fe9283cc6ca5808c", sha256: "da3e749309e63a594f392cefbd2c62fb153eeb90230b91ac5534672321cff4ff"}
  - {dest: "assets/gum/train/GUM_bio_moreau.conllu", url: "${vars.gum_url}/dep/GUM_bio_moreau.conllu", checksum: "28694554a9e58920fa2ea5642c757d8d", sha256: "42f1f691ad57bf6c258c606e2c2dafb6f7cf60d865820ca8d6144bb764cb2297"}
  - {dest: "assets/gum/train/GUM_bio_nida.conllu", url: "${vars.gum_url}/dep/GUM_bio_nida.conllu", checksum: "faeaf3f01217335ebe5a0ba579fe5e53", sha256: "5e3c775b5a8e9ecbf3cbd8940d9404a386c077acf901e1a8861df6c92a04256c"}
  - {dest: "assets/gum/train/GUM_bio_padalecki.conllu", url: "${vars.gum_url}/dep/GUM_bio_padalecki.conllu", checksum: "80a9dc9d0f9d28bc9943bf1bb6a1c03b", sha256: "fdd4924f21e0ef2db87ef343a1c9b1abe6a067d55e118b32eb22174195a6c6f8"}
  - {dest: "assets/gum/train/GUM_bio_theodorus.conllu", url: "${vars.gum_url}/dep/GUM_bio_theodorus.conllu", checksum: "b3607868c8ce74cf6c247ad2d1660255", sha256: "7fa5f5a97b9b0aaafa7442d0c9b0ca31784eaa04598914e1601dbf4bb1c6803d"}
  - {dest: "assets/gum/train/GUM_conversation_artist.conllu", url: "${vars.gum_url}/dep/GUM_conversation_artist.conllu", checksum: "0bb176c00ea1669f8dd6001fca8ce39c", sha256: "29e0baf69dbf122638833bdec4c9bb5ff4b4d2f5d2e2688c240d8faaa6583483"}
  - {dest: "assets/gum/train/GUM_conversation_atoms.conllu", url: "${vars.gum_url}/dep/GUM_conversation_atoms.conllu", checksum: "8cefd2d862a5f2f529ffd409939c9cf8", sha256: "243f4572160c1da1c8b96be9d6e68df5bbe6347ee61c3699eb572c128bf19819"}
  - {dest: "assets/gum/train/GUM_conversation_blacksmithing.conllu", url: "${vars.gum_url}/dep/GUM_conversation_blacksmithing.conllu", checksum: "c6b6f5f139a884b479bd04fe8801bb52", sha256: "45eb371942b60981dbfd26b3cdfaccfdbc6277a7668aa43bf89bbbfa8daf59ae"}
  - {dest: "assets/gum/train/GUM_conversation_christmas.conllu", url: "${vars.gum_url}/dep/GUM_conversation_christmas.conllu", checksum: "56a71172b6cfed2fa215d2d6d436def0", sha256: "6f95f58bfc44f253b20acead8e5c63610c4917cbe7e8be5aba8eef6b6e70aa90"}
  - {dest: "assets/gum/train/GUM_conversation_erasmus.conllu", url: "${vars.gum_url}/dep/GUM_conversation_erasmus.conllu", checksum: "8df08d75379bd49806dc5dde1ad8662b", sha256: "d7dc0d77c42dcfd44457c8fec8f8d3459dd6ff1c4c452149e2ad83edd042febf"}
  - {dest: "assets/gum/train/GUM_conversation_family.conllu", url: "${vars.gum_url}/dep/GUM_conversation_family.conllu", checksum: "f5e2b4c94dfe72cfc7e8105600f44b60", sha256: "983edbc01a51e349433b236bce46870fe2d886fbd818d902191b62103c449ea2"}
  - {dest: "assets/gum/train/GUM_conversation_gossip.conllu", url: "${vars.gum_url}/dep/GUM_conversation_gossip.conllu", checksum: "80f6fc42c4c9581c73a87781c48310f0", sha256: "89e2404c2cf668ab9ce500688b94a7206368e155e05b05ce2a626e39e1bc480b"}
  - {dest: "assets/gum/train/GUM_conversation_scientist.conllu", url: "${vars.gum_url}/dep/GUM_conversation_scientist.conllu", checksum: "d9412da04e5894827fd0bcce04c8ce39", sha256: "0621a82deafbcefb00f772a3c162e2aa09bd829bbdc41750192fe481039461f1"}
  - {dest: "assets/gum/train/GUM_conversation_toys.conllu", url: "${vars.gum_url}/dep/GUM_conversation_toys.conllu", checksum: "7134f93694ef751088425f084e2da8e6", sha256: "01c22f3af9348fb1fb58ec2b896b0b003754efc6317ba929450bd75e1c4033af"}
  - {dest: "assets/gum/train/GUM_conversation_vet.conllu", url: "${vars.gum_url}/dep/GUM_conversation_vet.conllu", checksum: "0efe0997e16107fdaff1050245b717f0", sha256: "046c3ec2539d32c931d8d748991863ff18b2e016234464c2905d2fafb2c37001"}
  - {dest: "assets/gum/train/GUM_conversation_zero.conllu", url: "${vars.gum_url}/dep/GUM_conversation_zero.conllu", checksum: "ef72b06db6d129e835fae3c7c56f4019", sha256: "bbbc7d2f43715e0ba1fe64b5668b2f082c74c44bdab0ea6c7e05223d3928899c"}
  - {dest: "assets/gum/train/GUM_court_carpet.conllu", url: "${vars.gum_url}/dep/GUM_court_carpet.conllu", checksum: "a574fc328e6297e094f4d174ded6fecd", sha256: "75adde58c02df92c0692e6a8546b22415b6bf3c78d5e452b5fa7509397b1f51e"}
  - {dest: "assets/gum/train/GUM_court_equality.conllu", url: "${vars.gum_url}/dep/GUM_court_equality.conllu", checksum: "5f7ebb46d1de7e08aa044aaadf42c56b", sha256: "5e2cdc358060b2607370fb280d3b4b53d8b02348c1a84d379207d334064104ca"}
  - {dest: "assets/gum/train/GUM_court_fire.conllu", url: "${vars.gum_url}/dep/GUM_court_fire.conllu", checksum: "0c1df82b9231fc58658d299393f0c391", sha256: "f42eceb2e6461aa74f6cb19ad65cf7c26c6156f8bfe197c897a8cc811ff61485"}
  - {dest: "assets/gum/train/GUM_court_prince.conllu", url: "${vars.gum_url}/dep/GUM_court_prince.conllu", checksum: "19b75461fd8a7bc5753b5080aadb9f1b", sha256: "acac143a364167d17c40cf347e1d2a0e4902d8c8fadec68b3e079f08be86132d"}
  - {dest: "assets/gum/train/GUM_court_property.conllu", url: "${vars.gum_url}/dep/GUM_court_property.conllu", checksum: "6c4d44dc22eb2b02838561bfc6781557", sha256: "04403b5489e91d156353b0c6b0770b8d1f76c8947ab154197de46e72d0cc9dd7"}
  - {dest: "assets/gum/train/GUM_interview_ants.conllu", url: "${vars.gum_url}/dep/GUM_interview_ants.conllu", checksum: "28b7e10b25bd4f001ca2fe90754d62f8", sha256: "d41b561343830fb2246009e53e47a6ddba27d93f79ed1320cbf28319e5ead8fb"}
  - {dest: "assets/gum/train/GUM_interview_brotherhood.conllu", url: "${vars.gum_url}/dep/GUM_interview_brotherhood.conllu", checksum: "2d4366ae95f131c85464f38dcbb3fa54", sha256: "319837ad00e111d51a1feac892c30d320ce613bbbc3b795faee62ef37e965fcb"}
  - {dest: "assets/gum/train/GUM_interview_chomsky.conllu", url: "${vars.gum_url}/dep/GUM_interview_chomsky.conllu", checksum: "b2a1a8443f9134c332e3b612b93c3f2b", sha256: "68f2b7c145110c8c8f3990a6ce14309d9d43002e811b009da755eeeb30308600"}
  - {dest: "assets/gum/train/GUM_interview_cocktail.conllu", url: "${vars.gum_url}/dep/GUM_interview_cocktail.conllu", checksum: "fb091b24b73c4b837aa4b971c91cf647", sha256: "b78ba986efa02dfd331094ca51097bfe2eee54f9f4a063d17945e60693540f67"}
  - {dest: "assets/gum/train/GUM_interview_daly.conllu", url: "${vars.gum_url}/dep/GUM_interview_daly.conllu", checksum: "fab098d00f9eae15a30e488159fdbe90", sha256: "f9661b72d283b90cd81d8652af27e5746ea77219084d8bfb031cb1ba33df6f7e"}
  - {dest: "assets/gum/train/GUM_interview_dungeon.conllu", url: "${vars.gum_url}/dep/GUM_interview_dungeon.conllu", checksum: "fa618d1debb2509452d63aae35c66717", sha256: "1bf9d4123ce0ecdd0809d8e10d400473ac29351724ff649710cd7c29e18610b7"}
  - {dest: "assets/gum/train/GUM_interview_herrick.conllu", url: "${vars.gum_url}/dep/GUM_interview_herrick.conllu", checksum: "ab814c6951f8c9dac9b8b45be195f723", sha256: "56c1d9e3e63081259415bcae10fdffb1ab2580d403560156e4fda2d9fc180c02"}
  - {dest: "assets/gum/train/GUM_interview_licen.conllu", url: "${vars.gum_url}/dep/GUM_interview_licen.conllu", checksum: "77c9e9501f4b017af3db9e527cc589c9", sha256: "324daf2080ddd09e4baadf9d93c755279d277d8e137e771dbe724632e4ea60b9"}
  - {dest: "assets/gum/train/GUM_interview_mcguire.conllu", url: "${vars.gum_url}/dep/GUM_interview_mcguire.conllu", checksum: "a4507dee90d608eb11e64b2e809c2217", sha256: "cd8d382442ac3c8f484be4a3a7a37300dbca9bf9112b1b81065368932a88d200"}
  - {dest: "assets/gum/train/GUM_interview_mckenzie.conllu", url: "${vars.gum_url}/dep/GUM_interview_mckenzie.conllu", checksum: "2d1b0f4bff1685295942a93d174921eb", sha256: "85535b7bebb42b43477a746af7e9c396f82a8f11a1f5c5a8a1b17c9bec77697a"}
  - {dest: "assets/gum/train/GUM_interview_messina.conllu", url: "${vars.gum_url}/dep/GUM_interview_messina.conllu", checksum: "065958378dc68b1ea95799062fd7aed5", sha256: "f282f02f082cc824bf8215954f8111fb6fcc0e660a0d3427c16afe3c1a395a20"}
  - {dest: "assets/gum/train/GUM_interview_onion.conllu", url: "${vars.gum_url}/dep/GUM_interview_onion.conllu", checksum: "99021dbc174ab06e972b065454a62a2d", sha256: "8495398a378ee8b6c6af5f3d304e9ca86c1ccdd33236b243dcdaa672e4c86ef6"}
  - {dest: "assets/gum/train/GUM_interview_peres.conllu", url: "${vars.gum_url}/dep/GUM_interview_peres.conllu", checksum: "988d5fd0899ae63f9353af1538c491c1", sha256: "2776a55906cfce6af673195d66e7e60c6318c7fd233b70223eaa7b554b097f52"}
  - {dest: "assets/gum/train/GUM_interview_shalev.conllu", url: "${vars.gum_url}/dep/GUM_interview_shalev.conllu", checksum: "e1663354f98f6676d70548dddc5fb98f", sha256: "9705b5753fa5195268a4247c43f2dbe942f7899d9dfeb7125bffb93ebadc431f"}
  - {dest: "assets/gum/train/GUM_interview_stardust.conllu", url: "${vars.gum_url}/dep/GUM_interview_stardust.conllu", checksum: "03b606995f3ffe03f5f1c98bb78531be", sha256: "1a8708f0e5755b05a6449b69c7e344ff188451097101e35d3e8e09a022e32da6"}
  - {dest: "assets/gum/train/GUM_news_afghan.conllu", url: "${vars.gum_url}/dep/GUM_news_afghan.conllu", checksum: "5d24e994cb6649bcbca2f4a443bc8cba", sha256: "a6927b49aeb778f6bb63b5ce6c3145440b0479812f20697ca81e12dec63d2cce"}
  - {dest: "assets/gum/train/GUM_news_asylum.conllu", url: "${vars.gum_url}/dep/GUM_news_asylum.conllu", checksum: "a0f2e77c6fb23277777626fa7de4d96b", sha256: "2cf2c9518320c4e612dd0d62c617d4e35f3e827b20509087d6c26ecdd4d9e112"}
  - {dest: "assets/gum/train/GUM_news_clock.conllu", url: "${vars.gum_url}/dep/GUM_news_clock.conllu", checksum: "14b6a608e86d493bb871bd2be236f8ea", sha256: "f4445c679e7277b117896b7d5eb88d511e8100ecced8423d8d92a19bbc97c9d2"}
  - {dest: "assets/gum/train/GUM_news_crane.conllu", url: "${vars.gum_url}/dep/GUM_news_crane.conllu", checksum: "88c12ef977bea88314c2c6c56f2ae2d7", sha256: "02b16ec5199f41bb9868b5c3a3cdce24e8d5360c2372a3961f7fe5d3d176f910"}
  - {dest: "assets/gum/train/GUM_news_defector.conllu", url: "${vars.gum_url}/dep/GUM_news_defector.conllu", checksum: "9d8a12bd45ebbed87fb4675b645a8ead", sha256: "e6a6ce5fdc29bd6eb45212dbdea7ba95d9e643371401c6ef1c38423d85a3da88"}
  - {dest: "assets/gum/train/GUM_news_election.conllu", url: "${vars.gum_url}/dep/GUM_news_election.conllu", checksum: "0545667692d5c3aa08b5afd7dcd41c20", sha256: "a41c2cfca8b7bc800050fb230a5da5a87d77d80e197f4c8d0554e92507e7beb9"}
  - {dest: "assets/gum/train/GUM_news_expo.conllu", url: "${vars.gum_url}/dep/GUM_news_expo.conllu", checksum: "9f9e9cb88a5b7005028b2135475a04e9", sha256: "c4910c8e1809c1cf7046cb647f4e525e6c650bd51e83d61171ad1c4e572c2ea2"}
  - {dest: "assets/gum/train/GUM_news_flag.conllu", url: "${vars.gum_url}/dep/GUM_news_flag.conllu", checksum: "bed90bf5b0026df4c7c4251b9c57c87d", sha256: "638fe85407e53646686a2448d151d9a875626396124fe14041da2c441c4d1d33"}
  - {dest: "assets/gum/train/GUM_news_hackers.conllu", url: "${vars.gum_url}/dep/GUM_news_hackers.conllu", checksum: "4ece747f99b301d4231ba4fc74b767f3", sha256: "e718550faa12f0d6ffe3ffa3f2375304173e7305439f62f01643e16c60d92e2e"}
  - {dest: "assets/gum/train/GUM_news_ie9.conllu", url: "${vars.gum_url}/dep/GUM_news_ie9.conllu", checksum: "8811cef0056bbb72a5245b8eb84c1107", sha256: "d4e2d2066c662fd34b4e5381a41ed91e00a046a772907610277cb1e9d396d805"}
  - {dest: "assets/gum/train/GUM_news_imprisoned.conllu", url: "${vars.gum_url}/dep/GUM_news_imprisoned.conllu", checksum: "0ab38f0396e12f6370874427a4e0f0ce", sha256: "d8cf6a7f5c8b4010deec1aa6fbda3060e92aaa89ad60a7b950622afd0fa43b98"}
  - {dest: "assets/gum/train/GUM_news_korea.conllu", url: "${vars.gum_url}/dep/GUM_news_korea.conllu", checksum: "c3e0c166d69223e8490e006ba38d8a2e", sha256: "1ff9a01f0dd48e0ec24743443b50e1efb1f011eb777dccc772dfbb3c0bff15ae"}
  - {dest: "assets/gum/train/GUM_news_lanterns.conllu", url: "${vars.gum_url}/dep/GUM_news_lanterns.conllu", checksum: "14f6de6282c2007e4e3af5700830966b", sha256: "db1471561d1084ce472786fca7bcf320a6263058c15de44e5402eaec299e1a33"}
  - {dest: "assets/gum/train/GUM_news_questionnaire.conllu", url: "${vars.gum_url}/dep/GUM_news_questionnaire.conllu", checksum: "7c83a59528b6198f030c1cac053e5a63", sha256: "d322b956f20ecd3dbcec4e47e9abaefb4fdf9596779f2d96dab67ebff987c799"}
  - {dest: "assets/gum/train/GUM_news_soccer.conllu", url: "${vars.gum_url}/dep/GUM_news_soccer.conllu", checksum: "ef6ac2cc7418f28333b4b026b68fee06", sha256: "52590090d90a17d0267f6f510e2215ee66d7e9658dd930d1338569ec90d10e73"}
  - {dest: "assets/gum/train/GUM_news_stampede.conllu", url: "${vars.gum_url}/dep/GUM_news_stampede.conllu", checksum: "46654badf2a19332a0d7298cc87c306a", sha256: "05d1b49bb424bd7140d654f254f2d37164ae79022d0ecf7edf174329b4987ffd"}
  - {dest: "assets/gum/train/GUM_news_taxes.conllu", url: "${vars.gum_url}/dep/GUM_news_taxes.conllu", checksum: "0b59687f749080043b1f724815ed461d", sha256: "eeffc38516a459171ea74f511b24f9ca7513bf584c58f6aa2a00f483c771fae5"}
  - {dest: "assets/gum/train/GUM_news_warhol.conllu", url: "${vars.gum_url}/dep/GUM_news_warhol.conllu", checksum: "8f61b6e6040919558318a9ed3a41f708", sha256: "50aa0482a47e13ae68f34ca195cf4168a1ffe91be8f6e689276a1646018b6b95"}
  - {dest: "assets/gum/train/GUM_news_warming.conllu", url: "${vars.gum_url}/dep/GUM_news_warming.conllu", checksum: "aca5071a1be83133182a8cfa5c45ccd3", sha256: "fe92067ed284bdf8f899ac284e497740b4a24ce734b0cd7f33df7266d06098eb"}
  - {dest: "assets/gum/train/GUM_news_worship.conllu", url: "${vars.gum_url}/dep/GUM_news_worship.conllu", checksum: "c72524496ec75e543490e3dd3b97d1cb", sha256: "92a627860e26f81d14ed4f1b9b5a692064dd304a805d6d273f3d7fd920f8528b"}
  - {dest: "assets/gum/train/GUM_speech_albania.conllu", url: "${vars.gum_url}/dep/GUM_speech_albania.conllu", checksum: "fddd2644e5d3125751c2f3e3ce6215f7", sha256: "ab6f69ff4a123230ccdff3ebb51366d77e84e3c513e65083c1f3b0804282bea1"}
  - {dest: "assets/gum/train/GUM_speech_data.conllu", url: "${vars.gum_url}/dep/GUM_speech_data.conllu", checksum: "16b23c56d50ae3db6977ff0654fe24cb", sha256: "df3956b54523137ede796fe9c62257e0761498ce7303b7c84f7f2d14e85867a6"}
  - {dest: "assets/gum/train/GUM_speech_destiny.conllu", url: "${vars.gum_url}/dep/GUM_speech_destiny.conllu", checksum: "5256ccfcb2f11f51273e907ef0f27ead", sha256: "48dddc135630145ea30566b8e83f712d7562658b0d480b0576d3c274ba523f49"}
  - {dest: "assets/gum/train/GUM_speech_floyd.conllu", url: "${vars.gum_url}/dep/GUM_speech_floyd.conllu", checksum: "d82c1fb0f4bc0b16d0a137e6de7567fc", sha256: "889d04eb1fcda6b3d974aa23176bf39eb20934998c5d464dda6776ea7ce7df3d"}
  - {dest: "assets/gum/train/GUM_speech_humanitarian.conllu", url: "${vars.gum_url}/dep/GUM_speech_humanitarian.conllu", checksum: "1ee48d34b9c3b1f28c4c4d0dcfddadf9", sha256: "598cbe6546c1744651efe50146d79481564787c7e5a590de315c182f0726c722"}
  - {dest: "assets/gum/train/GUM_speech_maiden.conllu", url: "${vars.gum_url}/dep/GUM_speech_maiden.conllu", checksum: "ad7edeea7d3ac140e52bb44dd601a2c3", sha256: "f787b98f7e698ef8f9fbaa09957976792a87dd4f5623da08c973184fba52e53f"}
  - {dest: "assets/gum/train/GUM_speech_nixon.conllu", url: "${vars.gum_url}/dep/GUM_speech_nixon.conllu", checksum: "1f0a6b9811fbbb2cad920ca6fe65a929", sha256: "dc01172cd45b590fc2441a6369ffb223d8d7e489156dee5a4826f299c79d65df"}
  - {dest: "assets/gum/train/GUM_speech_remarks.conllu", url: "${vars.gum_url}/dep/GUM_speech_remarks.conllu", checksum: "dd9718b2c60395de362a97a116f27f50", sha256: "c40a1450145599aef77ccb9e7c21f79cb8ef70172040debfe4d64414d077b3fe"}
  - {dest: "assets/gum/train/GUM_speech_school.conllu", url: "${vars.gum_url}/dep/GUM_speech_school.conllu", checksum: "b03fa3c5b992e9bf1cfb31456171fa60", sha256: "9236c41191b87cd2e267ca95e81ae98e9dbb18dc79e9d70f6a64ad7d97eddd67"}
  - {dest: "assets/gum/train/GUM_speech_telescope.conllu", url: "${vars.gum_url}/dep/GUM_speech_telescope.conllu", checksum: "151af61122bc9ddc00a8ea70b65e603a", sha256: "04448b50aeccd5efcc198ff7b1ded7d1872cd3e8474db9cfbd87de9d0fc5e03c"}
  - {dest: "assets/gum/train/GUM_speech_trump.conllu", url: "${vars.gum_url}/dep/GUM_speech_trump.conllu", checksum: "fa82cb58538463da9ca9909f6d5b34bc", sha256: "65f5a9cf0706842ec03f1ccf387eed22d078626b3063060eaca23f971e9e88e6"}
  - {dest: "assets/gum/train/GUM_textbook_alamo.conllu", url: "${vars.gum_url}/dep/GUM_textbook_alamo.conllu", checksum: "bb4f6400d41a1505e0a84c414c5fadd4", sha256: "37629e8ffe8e1fee93d74c64e547ea52fcf2cc7c10402437663627285fb425ac"}
  - {dest: "assets/gum/train/GUM_textbook_anthropology.conllu", url: "${vars.gum_url}/dep/GUM_textbook_anthropology.conllu", checksum: "212aa2a595fcf3ff336abece2aba1ecc", sha256: "1a102418364b53a7848b6668a5ebbaf53539625e031ac7a469f30fe6f2f96d38"}
  - {dest: "assets/gum/train/GUM_textbook_artwork.conllu", url: "${vars.gum_url}/dep/GUM_textbook_artwork.conllu", checksum: "1a29ac66625eef550891b7d9ccd7be36", sha256: "e62304ddfd4292e937bcdf1e601a20d02edde6f70b31cbea063a974cd44b385e"}
  - {dest: "assets/gum/train/GUM_textbook_cognition.conllu", url: "${vars.gum_url}/dep/GUM_textbook_cognition.conllu", checksum: "69008ac66a40d1390a967ca5e852a508", sha256: "73761fd664af82f9b8d9e50b716e83f53336aeb54371991382304eda875ddc73"}
  - {dest: "assets/gum/train/GUM_textbook_entrepreneurship.conllu", url: "${vars.gum_url}/dep/GUM_textbook_entrepreneurship.conllu", checksum: "005f5c8d4d08a59356c7e69fac5027f3", sha256: "b67ee2ea0037b8f7cd61fd96da6a0ecb6448fe90b19e38263ebc964ce030b272"}
  - {dest: "assets/gum/train/GUM_textbook_evoethics.conllu", url: "${vars.gum_url}/dep/GUM_textbook_evoethics.conllu", checksum: "ed2ba3d1ddab47274d18520a6cbe42f2", sha256: "50fed6174002a30973a47a9a492b3eac97a96da6a6c368a49b4dd974142e08b1"}
  - {dest: "assets/gum/train/GUM_textbook_grit.conllu", url: "${vars.gum_url}/dep/GUM_textbook_grit.conllu", checksum: "b9a11820a75e0d4153987872ebb638be", sha256: "41dc5470a12a4ef70034d045b70acbc5c4b02fc4c3a0130cdd12fac57dc72440"}
  - {dest: "assets/gum/train/GUM_textbook_history.conllu", url: "${vars.gum_url}/dep/GUM_textbook_history.conllu", checksum: "2b897a143af5afb49b4657478582ae90", sha256: "153c9c077b44a51bbf96ec3e4ac6e412e4e35ccfe3a2be0001754bc01efcf453"}
  - {dest: "assets/gum/train/GUM_textbook_sociology.conllu", url: "${vars.gum_url}/dep/GUM_textbook_sociology.conllu", checksum: "8094631cbb9d321450f542ef5e422666", sha256: "8f7aeba471eb2fa557739c3eaed948403bbe7a962200aa0273ef964acdd67d5a"}
  - {dest: "assets/gum/train/GUM_textbook_spacetime.conllu", url: "${vars.gum_url}/dep/GUM_textbook_spacetime.conllu", checksum: "6d7f3022ffde688c2467cf6495f54750", sha256: "a8d0aabeb841d1ea6b371762c1a02a45b7d90744da3fe21f08d32a672381f2d8"}
  - {dest: "assets/gum/train/GUM_textbook_stats.conllu", url: "${vars.gum_url}/dep/GUM_textbook_stats.conllu", checksum: "c9f3bbc2b3bd04e5b271d67c31cbb28c", sha256: "7ee5b263e69315b2e2886200ac96216dacec7dadce09c73b723d1175a663a1c9"}
  - {dest: "assets/gum/train/GUM_vlog_appearance.conllu", url: "${vars.gum_url}/dep/GUM_vlog_appearance.conllu", checksum: "a6e93cd03b1392ca41fcfc2be8742fd2", sha256: "bcf0f348e2c104bec160fea9f4d6963a230c41be9ee59e2a6f10e1115ed5c01f"}
  - {dest: "assets/gum/train/GUM_vlog_college.conllu", url: "${vars.gum_url}/dep/GUM_vlog_college.conllu", checksum: "cc2c49982431fa223e9103e16b6f3f54", sha256: "2c91c49be34bd2d732d03f395897bb901bc402b6be8764c2ce3574041d0a51e5"}
  - {dest: "assets/gum/train/GUM_vlog_covid.conllu", url: "${vars.gum_url}/dep/GUM_vlog_covid.conllu", checksum: "f4c076da547d98d909fc8c96c1e45af1", sha256: "12a6cb512534bb873f2ec995002f3a5820da586762663ae566e144d734ab5141"}
  - {dest: "assets/gum/train/GUM_vlog_exams.conllu", url: "${vars.gum_url}/dep/GUM_vlog_exams.conllu", checksum: "35e762c5de6193b8b0516f08c32905c1", sha256: "a8fae5dd795850e29f9a36d803aa46c4260a56f3aa06cef115ecb636ce0a541e"}
  - {dest: "assets/gum/train/GUM_vlog_hair.conllu", url: "${vars.gum_url}/dep/GUM_vlog_hair.conllu", checksum: "9340baf9fd066ee342408ee08e8c6c0c", sha256: "ad17f08ca2768d1f6b32e041399be41aa6b27f2a00606a569afd568c523bd94d"}
  - {dest: "assets/gum/train/GUM_vlog_hiking.conllu", url: "${vars.gum_url}/dep/GUM_vlog_hiking.conllu", checksum: "6012076bc032a52d8cd874569f644fcd", sha256: "78fac7e27a0782b7aaf1a806617578589d2027c69333eda22d3957e842ab2648"}
  - {dest: "assets/gum/train/GUM_vlog_lipstick.conllu", url: "${vars.gum_url}/dep/GUM_vlog_lipstick.conllu", checksum: "9a30e93f5d39db18ff147d9ca82d749f", sha256: "455817eb826a1e01af9d4811dbe1fcb9669a3bcf1898ddf8b28568d253d944f1"}
  - {dest: "assets/gum/train/GUM_vlog_mermaid.conllu", url: "${vars.gum_url}/dep/GUM_vlog_mermaid.conllu", checksum: "a0bce383e009a0007a368946c1ffc67f", sha256: "712d65bc15244a2c5b5002fa877ff0f77d1b6935b9be5b846508933672a31b65"}
  - {dest: "assets/gum/train/GUM_vlog_pizzeria.conllu", url: "${vars.gum_url}/dep/GUM_vlog_pizzeria.conllu", checksum: "b0cabfb00b42c671b28b953af49c6cfa", sha256: "3f33488c14e6f618614ed0bce80041a9d594265e8a1ff8c96faedc0aaa067aa1"}
  - {dest: "assets/gum/train/GUM_vlog_pregnant.conllu", url: "${vars.gum_url}/dep/GUM_vlog_pregnant.conllu", checksum: "7a7622acd7c98404115891d9748fd13b", sha256: "872baf914ca49004efc542be8e04319f0027f8d9e9047de24ddde329542d99f3"}
  - {dest: "assets/gum/train/GUM_vlog_wine.conllu", url: "${vars.gum_url}/dep/GUM_vlog_wine.conllu", checksum: "5289a46c9b57a18db28111bc90ba23c0", sha256: "419ef848a7c745427bae063a349e4254bc4428ecba0e0f941d0f9d559624bc54"}
  - {dest: "assets/gum/train/GUM_voyage_chatham.conllu", url: "${vars.gum_url}/dep/GUM_voyage_chatham.conllu", checksum: "46bca28aea48cef263777f504da83b8e", sha256: "7e56c5c0be631fe11bb21a96ab959e4558d652096cff0de25f6f2c44130e33b2"}
  - {dest: "assets/gum/train/GUM_voyage_cleveland.conllu", url: "${vars.gum_url}/dep/GUM_voyage_cleveland.conllu", checksum: "f44e3f3d1ef961e64864056ab6f208a7", sha256: "9af8dea833b9036758cba202e5c289e5c916037af738b2d874a8bfa4fb2a8701"}
  - {dest: "assets/gum/train/GUM_voyage_cuba.conllu", url: "${vars.gum_url}/dep/GUM_voyage_cuba.conllu", checksum: "9b3e2086c59b25fdffd1f9c0c930c443", sha256: "b71fe38a36d1eb1ee76029c8625c82bcadbb0b663d1f4c69b2397c3cd2726543"}
  - {dest: "assets/gum/train/GUM_voyage_fortlee.conllu", url: "${vars.gum_url}/dep/GUM_voyage_fortlee.conllu", checksum: "61fdd38e710d64c77f7fae065c685f2c", sha256: "6231a7da6998d254ba55081cd3c52564dd7d5351ee7852d84d11e6f67a201e66"}
  - {dest: "assets/gum/train/GUM_voyage_guadeloupe.conllu", url: "${vars.gum_url}/dep/GUM_voyage_guadeloupe.conllu", checksum: "5b2d8838725743bcf5afbdd487afb510", sha256: "a5537132c3bf07c6f0b951714873c78fa55c83fa4f046428f56d44c64084046b"}
  - {dest: "assets/gum/train/GUM_voyage_isfahan.conllu", url: "${vars.gum_url}/dep/GUM_voyage_isfahan.conllu", checksum: "8dc032248185633049f40125f3694654", sha256: "63e989392354b4fcd8dab0a0dff02b6a78b53a0a655c32f4f695337b94f1c080"}
  - {dest: "assets/gum/train/GUM_voyage_lodz.conllu", url: "${vars.gum_url}/dep/GUM_voyage_lodz.conllu", checksum: "26de9073b85e43c3669f5eda960db118", sha256: "d81d1bb0d7fd1882560f0bce54ee26e194406f200e89508a02def0fccdfe7260"}
  - {dest: "assets/gum/train/GUM_voyage_merida.conllu", url: "${vars.gum_url}/dep/GUM_voyage_merida.conllu", checksum: "d77a1385bb393ea8367621c1e2d068b6", sha256: "4bef0cdeb3b347eb5e8e2d1f54ac1005109a1b0dda459c1f45d7597b2592fbd6"}
  - {dest: "assets/gum/train/GUM_voyage_phoenix.conllu", url: "${vars.gum_url}/dep/GUM_voyage_phoenix.conllu", checksum: "ae1651424cffff3e1c01e317ccbc3ec6", sha256: "ea5258d54dd7bfcb2c8d998b427b24ebd1c47e6b3ca534ffa09c95133869dcba"}
  - {dest: "assets/gum/train/GUM_voyage_socotra.conllu", url: "${vars.gum_url}/dep/GUM_voyage_socotra.conllu", checksum: "7dde24a57c5a90580b44a0d29bcf55a8", sha256: "21eb53bc7c506c541c81b795a1ac2c9185a9e28c4b5e47d0842bd982a4465cbb"}
  - {dest: "assets/gum/train/GUM_voyage_sydfynske.conllu", url: "${vars.gum_url}/dep/GUM_voyage_sydfynske.conllu", checksum: "4f9c7bd3e8e998324a9bbbac5a558ba6", sha256: "7339e5c9aa00b488dc15e8c01548931cfbfce9a62c5a948b535c203ac55affa5"}
  - {dest: "assets/gum/train/GUM_voyage_thailand.conllu", url: "${vars.gum_url}/dep/GUM_voyage_thailand.conllu", checksum: "b91edd8ba51da295ebc3e22c83db7f87", sha256: "8508118b0b6cabe3e4d3a781047650296ec526fa7b1c1493b3f538eb5b248f9c"}
  - {dest: "assets/gum/train/GUM_voyage_tulsa.conllu", url: "${vars.gum_url}/dep/GUM_voyage_tulsa.conllu", checksum: "f5330d531dde08bff32ecd03d7b400aa", sha256: "1a30abe1a1d20a7b07aae2c5080f484330ed1b6aa399724e169ebe30529a7953"}
  - {dest: "assets/gum/train/GUM_voyage_york.conllu", url: "${vars.gum_url}/dep/GUM_voyage_york.conllu", checksum: "9ee86b26cee162d9dd64a11b7a971b98", sha256: "26227a3dd6fd8152928bfc3150b8d9392930b2f118d9e70e55bad92235600939"}
