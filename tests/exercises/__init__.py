"""The checker, tried with right answers, wrong ones and ones that misbehave."""
