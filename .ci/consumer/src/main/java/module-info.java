module app {
    requires io.rankwire;
}
