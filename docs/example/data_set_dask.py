"""The files of data_set.py, made by several processes. It takes the same arguments, and --workers N."""

from dask.distributed import Client
from data_set import argument_parser, render_views, write_transforms

if __name__ == "__main__":
    parser = argument_parser()
    parser.add_argument("--workers", type=int, default=2)
    job = parser.parse_args()
    # Long shares, since each loads the model. Dask starts its workers afresh, as OpenCL needs.
    shares = [range(job.views * i // job.workers, job.views * (i + 1) // job.workers) for i in range(job.workers)]
    with Client(n_workers=job.workers, threads_per_worker=1, dashboard_address=None) as client:
        results = client.gather([client.submit(render_views, job, share) for share in shares])
    write_transforms(job, [frame for frames in results for frame in frames])
