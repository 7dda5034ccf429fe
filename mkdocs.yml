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
  - Tutorials:
      - Check a text: tutorials/checking.md
      - Gate a RAG bot: tutorials/gate.md
      - Draft a dictionary: tutorials/dictionary.md
      - Compare explainers: tutorials/explainers.md
      - Train word vectors: tutorials/vectors.md
  - Guides:
      - Checking a text: checking.md
      - Gates and comparisons: gating.md
      - Other checkers, and LLMs: judges.md
      - Reading documents: documents.md
      - Explaining verdicts: explaining.md
      - NLI models: nli-models.md
      - Word vectors: vectors.md
      - Drafting a dictionary: drafting.md
      - Mappings and evidence: dictionaries.md
      - Exporting a dictionary: exporting.md
      - The workbench and the API: serving.md
      - Across languages: across-languages.md
      - Studies and clusters: studies.md
      - From gensim, MUSE or lime: migrating.md
  - Reference:
      - Commands: reference/commands.md
      - Python API: reference/api.md
      - Files and limits: formats.md
      - Glossary: glossary.md
  - Measurements:
      - Results: results.md
      - Performance: performance.md
      - Public data: data.md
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
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight, toc.follow]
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
