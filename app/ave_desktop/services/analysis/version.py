"""Which models the stored features and predictions have to come from in order to be comparable."""

from ave_models.shipped import version


def analysis_version() -> str:
    return version("cuts", "grouping", "motion", "picture", "sound")
