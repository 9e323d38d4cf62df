"""KataGo's JSON analysis protocol, which KaTrain speaks."""
