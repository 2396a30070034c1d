"""The playground: any kernel, launched with arguments that follow from its signature."""
