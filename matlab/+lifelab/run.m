function report = run(varargin)
%RUN Run a pattern for an exact number of generations, and report on it.
%   REPORT = lifelab.run(A, GENERATIONS) is as for lifelab.settle. A may be the name of a file or of a built-in
%   pattern, and a large number may be text, as in lifelab.run('gosper-glider-gun', '1e100').

report = lifelab.internal.split_run(lifelab.internal.finish(lifelab.internal.native('run', varargin{:})));
end
