"""Quests, their state graph, and the shots of an ending."""
