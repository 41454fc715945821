class Kiln {
    /** Raises the heat by one step, up to the limit. */
    int stoke(int step) {
        return Math.min(heat + step, MAX_HEAT);
    }
}
