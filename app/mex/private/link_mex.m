function file = link_mex(build, inputs, folders, libraries)
%LINK_MEX Make the MEX file from INPUTS, shell words that name files in the work folder.
%   LIBRARIES are looked for in FOLDERS, now and when it is loaded. An older MEX
%   file is replaced only on success.

% In a file, the paths reach ld past the shell commands that mex and mkoctfile put together.
words = [strcat('-L', folders), strcat('-rpath=', folders), strcat('-l', libraries)];
words = regexprep(words, '([\s''"\\])', '\\$1');
write_text(fullfile(build.work, 'libraries'), sprintf('%s\n', words{:}));

if build.is_octave
    options = {'--mex', '-Wl,@libraries'};
else
    options = {'-silent', 'LINKLIBS=$LINKLIBS -Wl,@libraries'};
end
if build.is_interleaved
    options{end + 1} = '-R2018a';
end
run_shell(build, 'link', sprintf('cd %s && TMPDIR=. %s %s', quoted(build.work), ...
                                 quoted(build.tool, options, '-output', build.name), inputs));

name = [build.name '.' mexext];
file = fullfile(build.folder, name);
unload(build.name);
run_shell(build, 'output', sprintf('mkdir -p %s && mv -f %s', quoted(build.folder), ...
                                   quoted(fullfile(build.work, name), file)));
rehash;
end

% Here no variable can have the function's name, and be cleared in its place.
function unload(varargin)
clear(varargin{1});
end
