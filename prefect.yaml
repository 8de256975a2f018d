# The deployments of litkg. `litkg schedule` applies this file; against a server of your own, so does
# `prefect deploy --all`. The build step reads litkg's settings, so that every path is absolute.
name: litkg

build:
  - litkg.flows.deployment.describe:
      id: litkg

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ litkg.folder }}"

definitions:
  work_pool: &work_pool
    name: litkg
    job_variables:
      env: "{{ litkg.environment }}"

deployments:
  - name: scheduled
    entrypoint: litkg.flows.nightly.nightly
    work_pool: *work_pool
    schedules:
      - slug: every-night
        cron: "{{ litkg.cron }}"
        timezone: "{{ litkg.timezone }}"
    # No concurrency limit: a killed night would keep its slot for good. litkg's lease keeps writers apart.

  - { name: manual, entrypoint: litkg.flows.enrich.enrich, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.ingest, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.export, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.train, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.predict, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.publish, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.latency, work_pool: *work_pool }
  - { name: manual, entrypoint: litkg.flows.stages.report, work_pool: *work_pool }
