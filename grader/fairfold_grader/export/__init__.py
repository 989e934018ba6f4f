"""Fill in the grade sheet that the teacher downloaded from Moodle or Canvas."""
