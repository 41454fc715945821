"""The paper's tree of Java 8: javalang's, with its losses mended."""
