function file = gpuarith_build(varargin)
%GPUARITH_BUILD Build the MEX file of gpuarith for this MATLAB or Octave.
%   GPUARITH_BUILD compiles it into the folder of this file. MATLAB needs that
%   once; for Octave, make has done it.
%
%   GPUARITH_BUILD('-outdir', FOLDER) puts it elsewhere, with its help. Add that
%   folder to the path after this one, so that it comes first.
%
%   GPUARITH_BUILD('-R2018a') uses the interleaved complex interface, which
%   spares MATLAB a copy of each complex matrix.
%
%   FILE = GPUARITH_BUILD(...) returns the path of the MEX file.
%
%   See also GPUARITH, MEX.

here = fileparts(mfilename('fullpath'));
[build, rest] = start_build('gpuarith', here, varargin);
if ~isempty(rest) || ~isempty(build.name)
    error('gpuarith:option', 'gpuarith_build takes only -outdir FOLDER, -R2017b and -R2018a.');
end
build.name = 'gpuarith';

% As built, and as installed.
libraries = {fullfile(here, '..', 'lib'), fullfile(here, '..', '..')};
libraries = libraries(cellfun(@(f) isfile(fullfile(f, 'libgpuarith.so')), libraries));
sources = fullfile(here, 'src');
if isempty(libraries) || ~isfolder(sources)
    error('gpuarith:notBuilt', ...
          'Run make first, then use the gpuarith_build in build/mex, not the one in %s.', here);
end

run_shell(build, 'compile', ['cp -R ' quoted(sources) '/. ' quoted(build.work)]);
made = link_mex(build, '-I. mex/*.c', libraries(1), {'gpuarith', 'm'});
help_file = fullfile(build.folder, 'gpuarith.m');
if ~isfile(help_file)
    run_shell(build, 'output', ['cp ' quoted(fullfile(here, 'gpuarith.m'), help_file)]);
end
if nargout > 0
    file = made;
end
end
