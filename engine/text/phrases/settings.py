from engine.text.messages import phrase

NO_EFFECT = phrase("settings.no_effect", "'{label}' ({option}) has no effect here. {when}")
