function text = quoted(varargin)
%QUOTED Words, and cell arrays of them, as a shell must be given them.

words = strrep([{}, varargin{:}], '''', '''\''''');
text = strtrim(sprintf('''%s'' ', words{:}));
end
