output_validator_args: [space_change_sensitive, case_sensitive]
