"""Downloads, readers, features and splits. Nothing here knows a learner."""
