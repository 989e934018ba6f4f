"""Drawing. A figure takes computed data and knows nothing of widgets."""
