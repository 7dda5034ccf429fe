site_name: crossgloss
site_description: Check texts against their sources, explain NLI verdicts, train word vectors and draft dictionaries
strict: true
# Links that name their file let the site be read from disk, with no server.
use_directory_urls: false
exclude_docs: /hooks/
hooks: [docs/hooks/references.py]
watch: [src]

nav:
  - Home: index.md
  - When to use another tool: alternatives.md
  - Checking a text:
      - Tutorial: checking/tutorial.md
      - Gate a RAG bot: checking/gate.md
      - Check from pytest or Ragas: checking/frameworks.md
      - Measure on your own texts: checking/your-labels.md
      - Use another model or an LLM: checking/other-judges.md
      - Reference: checking/reference.md
      - Documents: checking/documents.md
      - Method: checking/method.md
      - Figures: checking/figures.md
  - Making a dictionary:
      - Tutorial: dictionary/tutorial.md
      - Draft from your texts: dictionary/drafting.md
      - Review a draft: dictionary/reviewing.md
      - Export it: dictionary/exporting.md
      - Translate with your vectors: dictionary/from-vectors.md
      - Reference: dictionary/reference.md
      - Method: dictionary/method.md
      - Figures: dictionary/figures.md
  - Explaining verdicts:
      - Tutorial: explaining/tutorial.md
      - Explain your model: explaining/your-model.md
      - Train and score a model: explaining/training.md
      - Explain in another language: explaining/across-languages.md
      - Reference: explaining/reference.md
      - Method: explaining/method.md
      - Figures: explaining/figures.md
  - Word vectors:
      - Tutorial: vectors/tutorial.md
      - Query, score and retrain: vectors/using.md
      - Reference: vectors/reference.md
      - Method: vectors/method.md
      - Figures: vectors/figures.md
  - For every job:
      - The workbench and the API: serving.md
      - Studies and clusters: studies.md
      - Coming from other tools: migrating.md
      - Commands: reference/commands.md
      - Python API: reference/api.md
      - Files and limits: formats.md
      - Data and measuring: data.md
      - Glossary: glossary.md
  - Development:
      - Architecture: architecture.md
      - Adding a method or a format: extending.md
      - Tests and docs: development.md

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  icon:
    logo: material/translate
  features: [content.code.copy, navigation.footer, search.highlight, toc.follow]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: teal
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: teal
extra_css: [stylesheets/site.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/hooks/docstrings.py]
            docstring_style: google
            docstring_section_style: list
            # Results and arguments are described as wholes, and their types stand in signatures.
            docstring_options: { returns_multiple_items: false, returns_named_value: false }
            filters: ["!^_"]
            inherited_members: true
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true
