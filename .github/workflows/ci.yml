name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The runner has Docker, so the Testcontainers tests run too, SQL Server and Oracle included.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      DBLOADGEN_REQUIRE_DOCKER: "true"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - name: Install Maven 3.10
        working-directory: ${{ runner.temp }}
        run: |
          mvn -B -q dependency:unpack -Dartifact=org.apache.maven:apache-maven:3.10.3:tar.gz:bin -DoutputDirectory=.
          echo "$PWD/apache-maven-3.10.3/bin" >>"$GITHUB_PATH"
      - uses: mamba-org/setup-micromamba@v3
      - name: Remove the runner's MySQL, whose packages conflict with MariaDB's
        run: sudo apt-get purge -y 'mysql-*' && sudo rm -rf /var/lib/mysql
      - run: .ci/run

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      COMPOSE_FILE: deploy/compose/compose.yml
    steps:
      - uses: actions/checkout@v7
      - name: Make up secrets
        run: printf '%s=%s\n' POSTGRES_PASSWORD "$(openssl rand -hex 16)" DBLOADGEN_TOKEN "$(openssl rand -hex 16)" >>"$GITHUB_ENV"
      - run: docker compose up --build --wait
      - name: It is not root
        run: test "$(docker run --rm --entrypoint id dbloadgen -u)" = 10001
      - name: The command line proves the replica
        run: docker compose run --rm dbloadgen end-to-end --workload-config shop --duration 5s --connection-name source --target-connection replica
      - name: The server answers
        run: |
          curl -fsS --retry 30 --retry-all-errors --retry-delay 1 -H "Authorization: Bearer $DBLOADGEN_TOKEN" \
            http://localhost:9090/api/workloads | grep shop
      - if: failure()
        run: docker compose logs
