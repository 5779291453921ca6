include: "workflow/Snakefile"


# A default target is not inherited from an included file.
workflow.default_target = "all"
