"""The names that the manual of 0.3.0 shows."""

import crossgloss

NAMES = """
Attribution Calibration CheckedFile CheckedText Checker Claim ClaimEvaluation Classifier Content
Dictionary DictionaryEvaluation Document Draft DraftSummary Entry Evaluation Explainer Explanation
ExportFormat FailedRow InputError Mapping MappingMethod Method Selection Step StudyResult
TrainingReport Traits Translator VectorFormat Vectors build_dictionary build_questions
calibrate_claims check check_file compare_analogies create_app draft_dictionary embed_words
evaluate_claims evaluate_classifier evaluate_dictionary explain explain_file explain_rows
export_dictionary extract_pairs load_classifier plot_vectors read_corpus read_document read_pairs
read_parallel register_explainer register_mapping run_study score_analogies score_similarity serve
train_classifier train_vectors triangulate_pairs write_dictionary
"""


def test_every_released_name_is_there():
    assert [name for name in NAMES.split() if not hasattr(crossgloss, name)] == []
