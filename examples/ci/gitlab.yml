# Copy this to .gitlab-ci.yml, and set the project's CI/CD variable GOLDFRAME_GIT to goldframe's git URL.
stages: [build, test, report]

.goldframe:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y git
    - git clone --depth 1 "$GOLDFRAME_GIT" /tmp/goldframe && /tmp/goldframe/ci/install .goldframe-package
  cache:
    key: goldframe
    paths: [.goldframe-package]
    when: always

rom:
  stage: build
  script:
    # Your own build goes here, in your SDK's image. Keep the symbols with the ROM.
    - make
  artifacts:
    paths: [out]

test:
  extends: .goldframe
  stage: test
  parallel: 3
  script:
    - goldframe test --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

report:
  extends: .goldframe
  stage: report
  when: always
  script:
    - goldframe merge shards/* --out goldframe-out
  artifacts:
    when: always
    paths: [goldframe-out]
    reports:
      junit: goldframe-out/junit.xml
