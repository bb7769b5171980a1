function [build, rest] = start_build(caller, folder, words)
%START_BUILD Read the options that nvmex and gpuarith_build share, and make a work folder.
%   The folder is removed with the last copy of BUILD. REST has the other words.

build = struct('caller', caller, 'folder', folder, 'name', '', 'is_interleaved', false, ...
               'is_octave', exist('OCTAVE_VERSION', 'builtin') > 0);
for k = 1:numel(words)
    if isa(words{k}, 'string') && isscalar(words{k})
        words{k} = char(words{k});
    end
    if ~ischar(words{k}) || ~isrow(words{k})
        error([caller ':option'], 'Argument %d must be text, such as a file or a flag.', k);
    end
end

rest = {};
while ~isempty(words)
    word = words{1};
    words(1) = [];
    if any(strcmp(word, {'-R2017b', '-R2018a'}))
        build.is_interleaved = strcmp(word, '-R2018a');
    elseif ~any(strcmp(word, {'-outdir', '-output'}))
        rest{end + 1} = word;
    elseif isempty(words)
        error([caller ':option'], '%s must be followed by a name.', word);
    elseif strcmp(word, '-outdir')
        build.folder = absolute_path(words{1});
        words(1) = [];
    else
        build.name = words{1};
        words(1) = [];
    end
end

if build.is_octave
    build.tool = fullfile(OCTAVE_EXEC_HOME, 'bin', 'mkoctfile');
    remedy = 'On Debian and Ubuntu it is in the package octave-dev.';
else
    build.tool = fullfile(matlabroot, 'bin', 'mex');
    remedy = 'It is part of MATLAB.';
end
if ~isfile(build.tool)
    error([caller ':noMex'], '%s is missing. %s', build.tool, remedy);
end

work = tempname;
if ~isempty(regexp(work, '[^\w/.-]', 'once')) % nvcc fails on a space in its temporary folder
    work = tempname('/tmp');
end
mkdir(work);
build.work = work;
% Not rmdir, which asks first in Octave.
removal = ['rm -rf ' quoted(work)];
build.cleanup = onCleanup(@() system(removal));
end
