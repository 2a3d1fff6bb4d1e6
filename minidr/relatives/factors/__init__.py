"""ScaleScore, EFA and CFA. Read scale_score.py first, then efa.py."""
