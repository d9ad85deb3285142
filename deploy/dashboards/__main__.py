from deploy.dashboards import generate

for path, text in generate().items():
    path.write_text(text)
