/** GPU memory and NCCL: see {@link io.rankwire.cuda.Gpu} and {@link io.rankwire.cuda.Nccl}. Experimental. */
module io.rankwire.cuda {
    requires static org.jspecify;
    requires transitive io.rankwire;

    exports io.rankwire.cuda;
}
