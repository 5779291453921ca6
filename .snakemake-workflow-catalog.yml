usage:
  mandatory-flags:
    desc: Redo what a killed job left half-written, which a deployed module cannot set by itself.
    flags: --rerun-incomplete
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
