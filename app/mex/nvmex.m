function file = nvmex(varargin)
%NVMEX Build a MEX file from CUDA source.
%   NVMEX('file.cu') compiles the file with nvcc, and links it with mex (in
%   Octave, mkoctfile) into a MEX file of the same name in the current folder.
%   If that fails, the error has the compiler's message.
%
%   NVMEX('file.cu', ...) takes more arguments, in any order:
%     other.cu          more sources (.cu, .cpp, .c), objects (.o) or archives (.a)
%     -output NAME      the name of the function
%     -outdir FOLDER    where the MEX file goes
%     -lNAME, -LFOLDER  libraries, such as -lcublas, and where they are
%     -R2018a           the interleaved complex interface
%   Any other goes to nvcc, such as -DTILE=4, -Iinclude or -arch=native. Without an
%   architecture, it compiles for every major one that the toolkit knows.
%
%   FILE = NVMEX(...) returns the path of the MEX file.
%
%   The toolkit is the one that the environment variable CUDA_DIR names, else
%   CUDA_PATH, else that of the nvcc on PATH, else /usr/local/cuda.
%
%   Example, with a file that lies beside nvmex:
%     nvmex('AddVectors.cu')
%     AddVectors([1 2 3], [10 20 30])
%
%   See also GPUARITH, MEX.

[build, rest] = start_build('nvmex', pwd, varargin);
is_flag = strncmp(rest, '-', 1);
is_file = ~is_flag & matching(rest, '\.(cu|cpp|cxx|cc|c|o|a)$');
is_library = matching(rest, '^-l.') & ~matching(rest, '^-(lineinfo|ldir|lib)$');
is_folder = matching(rest, '^-L.');
files = cellfun(@find_file, rest(is_file), 'UniformOutput', false);
flags = rest(~(is_file | is_library | is_folder));
build.name = function_name(build.name, files);

toolkit = find_toolkit(build);
nvcc = fullfile(toolkit, 'bin', 'nvcc');
nvcc = quoted(nvcc, host_compiler(build, nvcc, flags), host_flags(build), ...
              default_flags(flags), flags);
objects = cell(size(files));
for k = 1:numel(files)
    objects{k} = make_object(build, nvcc, files{k}, sprintf('nvmex-%d', k));
end

folders = cellfun(@(flag) absolute_path(flag(3:end)), rest(is_folder), 'UniformOutput', false);
% A runtime of its own cannot clash with the one that MATLAB brings.
libraries = [regexprep(rest(is_library), '^-l', ''), ...
             {'cudart_static', 'stdc++', 'rt', 'dl', 'pthread'}];
made = link_mex(build, quoted(objects), [folders, library_folders(toolkit)], libraries);
if nargout > 0
    file = made;
end
end

function found = matching(words, pattern)
found = ~cellfun(@isempty, regexp(words, pattern, 'once'));
end

% The example is found from any folder.
function path = find_file(name)
path = absolute_path(name);
if isfile(path)
    return
end
example = fullfile(fileparts(mfilename('fullpath')), name);
if ~isfile(example)
    error('nvmex:noSource', 'There is no file %s.', path);
end
path = example;
end

function name = function_name(name, files)
if isempty(files)
    error('nvmex:noSource', 'nvmex needs a source file, as in nvmex(''AddVectors.cu'').');
end
if isempty(name)
    [~, name] = fileparts(files{1});
end
if ~isvarname(name)
    error('nvmex:option', '''%s'' cannot name a function. Choose a name with -output NAME.', name);
end
end

% It looks where qmake does.
function toolkit = find_toolkit(build)
for variable = {'CUDA_DIR', 'CUDA_PATH'}
    toolkit = getenv(variable{1});
    if isempty(toolkit)
        continue
    elseif ~isfile(fullfile(toolkit, 'bin', 'nvcc'))
        error('nvmex:noToolkit', 'There is no bin/nvcc in %s, which %s names.', ...
              toolkit, variable{1});
    end
    toolkit = absolute_path(toolkit);
    return
end
nvcc = run_shell(build, 'noToolkit', 'if nvcc=$(command -v nvcc); then realpath "$nvcc"; fi');
if isempty(nvcc)
    nvcc = '/usr/local/cuda/bin/nvcc';
end
if ~isfile(nvcc)
    error('nvmex:noToolkit', ['No CUDA toolkit was found. Install one, and put its nvcc on ' ...
                              'PATH or name its folder: setenv(''CUDA_DIR'', ''/opt/cuda'').']);
end
toolkit = fileparts(fileparts(nvcc));
end

% None for a distribution's toolkit, which is in the linker's own folders.
function folders = library_folders(toolkit)
targets = fullfile(toolkit, 'targets');
folders = {fullfile(toolkit, 'lib64'), fullfile(toolkit, 'lib'), ...
           fullfile(targets, 'x86_64-linux', 'lib'), fullfile(targets, 'sbsa-linux', 'lib')};
folders = folders(cellfun(@(f) isfile(fullfile(f, 'libcudart_static.a')), folders));
end

% It chooses as qmake does, unless the flags do.
function flag = host_compiler(build, nvcc, flags)
flag = {};
if any(matching(flags, '^--?(ccbin|compiler-bindir|allow-unsupported-compiler)(=|$)'))
    return
end
script = fullfile(fileparts(mfilename('fullpath')), 'private', 'toolkit.sh');
compiler = run_shell(build, 'noToolkit', quoted('bash', script, 'host', nvcc));
if ~isempty(compiler)
    flag = {['-ccbin=' compiler]};
end
end

% What mex or mkoctfile would have told a compiler.
function flags = host_flags(build)
if build.is_octave
    headers = run_shell(build, 'compile', quoted(build.tool, '-p', 'OCTINCLUDEDIR'));
    flags = {['-I' headers], sprintf('-DMX_HAS_INTERLEAVED_COMPLEX=%d', build.is_interleaved)};
else
    releases = {'R2017b', 'R2018a'};
    flags = {['-I' fullfile(matlabroot, 'extern', 'include')], '-DMATLAB_MEX_FILE', ...
             ['-DMATLAB_DEFAULT_RELEASE=' releases{1 + build.is_interleaved}]};
end
flags{end + 1} = '-Xcompiler=-fPIC,-fexceptions';
end

function defaults = default_flags(flags)
defaults = {};
if ~any(matching(flags, '^(-arch|-gencode|--gpu-architecture|--generate-code)(=|$)'))
    defaults = {'-arch=all-major', '--threads=0'};
end
if ~any(matching(flags, '^(-O|--optimize|-g$|-G$)'))
    defaults{end + 1} = '-O2';
end
end

% nvcc and the linkers hand paths to a shell without quoting them fully, so they get plain names.
% Returns that of the object, within the work folder.
function object = make_object(build, nvcc, file, stem)
[folder, name, extension] = fileparts(file);
plain = fullfile(build.work, stem);
if any(strcmp(extension, {'.o', '.a'}))
    object = [stem extension];
    run_shell(build, 'link', ['cp ' quoted(file, [plain extension])]);
    return
end
object = [stem '.o'];
write_text([plain extension], sprintf('#include "%s/%s%s"\n', stem, name, extension));
command = sprintf('ln -s %s && %s -c %s', quoted(folder, plain), nvcc, ...
                  quoted([plain extension], '-o', [plain '.o']));
warnings = run_shell(build, 'compile', command, @(text) ...
                     strrep(strrep(text, [plain extension], file), [plain '/'], [folder '/']));
if ~isempty(warnings)
    fprintf('%s\n', warnings);
end
end
